# The grunt with the game's own leaves and nodes.
go: true
tree: trees/grunt.yaml
trees: {attack: trees/attack.yaml}
scenarios:
  - name: a stun freezes the wind-up
    vars: {sees: true}
    steps:
      - force: {node: pick a blow, answers: 0}
        expect: {that: clip == "jab"}
      - set: {stunned: true}
        for: 1s
        expect: {that: dealt == 0}
      - set: {stunned: false}
        expect: {that: dealt == 0}
      - expect: {that: dealt == 1}
  - name: a slam lands after 600ms
    vars: {sees: true}
    steps:
      - force: {node: pick a blow, answers: 1}
        ticks: 6
        expect: {that: [clip == "slam", dealt == 0]}
      - expect: {events: [hpBelow failure, sees hero success, strike success], that: dealt == 4}
  - name: a slam that is cut short has used its turn
    vars: {sees: true}
    steps:
      - force: {node: pick a blow, answers: 1}
        expect: {that: clip == "slam"}
      - set: {sees: false}
        expect: {running: [patrol], that: clip == "walk"}
      - at: 2900ms
        set: {sees: true}
        force: {node: pick a blow, answers: 1}
        expect: {halted: [patrol], that: clip == "jab"}
      - set: {sees: false}
      - set: {sees: true}
        force: {node: pick a blow, answers: 1}
        expect: {that: clip == "slam"}
  - name: a hurt grunt rests 100ms for each point that it has lost
    steps:
      - set: {hp: 3}
        expect: {running: [patrol]}
      - set: {hp: 2}
        ticks: 8
        expect: {halted: [patrol], that: [clip == "cower", hp == 2]}
      - expect: {status: success, events: [hpBelow success, heal success], that: hp == 10}
  - name: an injury ends the fight, and healing ends the rest
    vars: {sees: true}
    steps:
      - expect: {that: running("fight")}
      - set: {hp: 2}
        expect: {that: [running("rest"), dealt == 0]}
      - set: {hp: 5}
        expect: {that: [running("fight"), hp == 5]}
  - name: a grunt that cannot strike goes back to its patrol
    vars: {sees: true}
    leaves: {strike: failure}
    steps:
      - until: running("patrol")
        within: 1s
        expect: {that: dealt == 0}
  - name: a reset ends a retreat before it heals
    vars: {hp: 2}
    steps:
      - expect: {that: running("rest")}
      - reset: true
        expect: {that: [halted("escape"), hp == 2]}
  - name: the weights of the blows set the damage of a long fight
    vars: {sees: true}
    steps:
      - for: 1m # the draws are seeded, so the total is always the same
        expect: {that: dealt == 225}
