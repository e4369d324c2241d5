# A critter sees to its most urgent need: safety, then food, then sleep.
# With none it may wander. Each rolls its own dice, and the seed fixes the rolls.
tree: critter.json
agents: [pip, moss, fern]
dt: 1s
seed: 7
shared: {fox: false, berries: 1}
vars: {hungry: false, energy: 2}
leaves:
  fox near: fox
  hungry: hungry
  berries left: berries > 0
  tired: energy == 0
  flee: running
  eat: {takes: 2s, on_success: [berries -= 1, hungry = false]}
  sleep: {takes: 3s, on_success: energy = 2}
  wander: {takes: 2s, on_success: energy -= 1}
  sit: {takes: 2s}

invariants:
  - name: no berry is eaten twice
    always: berries >= 0

explore:
  vary: {fox: [false, true], hungry: [false, true]}

scenarios:
  - name: the seed decides who wanders
    golden: true
    steps:
      - expect:
          - {agent: pip, running: [wander]}
          - {agent: moss, running: [sit]}
          - {agent: fern, running: [sit]}

  - name: a chance rolls when it starts, not on every tick
    steps:
      - ticks: 3
        expect: {status: success, that: starts("restless") == 1}

  - name: a fox scatters them all
    steps:
      - set: {pip.hungry: true, moss.energy: 0}
        force: {agent: fern, node: restless, answers: hit} # whatever the seed
        expect:
          - {agent: pip, running: [eat]}
          - {agent: moss, running: [sleep]}
          - {agent: fern, running: [wander]}
      - set: {fox: true}
        expect:
          - {running: [flee]}
          - {agent: pip, halted: [eat], that: berries == 1}
          - {agent: moss, halted: [sleep]}
          - {agent: fern, halted: [wander]}
      - set: {fox: false}
        expect:
          - {halted: [flee]}
          - {agent: pip, running: [eat]}
          - {agent: moss, running: [sleep]}

  - name: the first to tick gets the last berry
    vars: {hungry: true, energy: 0}
    steps:
      - ticks: 2
        expect: {running: [eat]}
      - expect:
          - {agent: pip, status: success, that: [not hungry, berries == 0]}
          - {agent: moss, halted: [eat], running: [sleep]}
          - {agent: fern, halted: [eat], running: [sleep]}

  - name: wandering tires a critter, and sleep restores it
    vars: {energy: 1}
    steps:
      - force: {node: restless, answers: hit}
      - until: running("sleep")
        within: 5s
      - for: 3s
        expect: {status: success, that: energy == 2}
