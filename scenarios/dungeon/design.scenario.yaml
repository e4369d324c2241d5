# A designer's tests of the grunt. The plain command runs them, with no Go code.
tree: trees/grunt.yaml
trees:
  attack: trees/attack.yaml
  retreat: {type: action, name: flee} # stands for the subtree that is built in Go
types: {hpBelow: condition, stunnable: decorator}
vars: {hp: 10, sees: false, blow: 0}
leaves:
  hpBelow: hp < port.hp
  sees hero: sees
  play: success
  strike: {answers: success, on_success: blow = port.damage}
  flee: running
  patrol: running
invariants:
  - name: a hurt grunt never strikes
    never: hp < 3 and called("strike")
explore:
  vary: {hp: [2, 10], sees: [false, true]}
scenarios:
  - name: a jab lands after its wind-up
    vars: {sees: true}
    steps:
      - force: {node: pick a blow, answers: 0}
        ticks: 2
        expect: {that: blow == 0}
      - expect: {that: blow == 1}
  - name: an injury ends the patrol
    steps:
      - expect: {running: [patrol]}
      - set: {hp: 2}
        expect: {running: [flee], halted: [patrol]}
