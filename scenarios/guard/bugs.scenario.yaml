# Three things that should always be true of the guard. Two are not:
#   rehearse explore scenarios/guard/bugs.scenario.yaml
tree: guard.json
vars: {hp: 10, sees: false, moving: false}
leaves:
  hurt: hp < 3
  sees: sees
  flee: {takes: 500ms, on_start: moving = true}
  chase: {answers: running, on_start: moving = true, on_halt: moving = false}
  patrol: {takes: 300ms}

invariants:
  - name: no ghosts
    never: running("chase") and not sees
  - name: moves while fleeing
    always: implies(running("flee"), moving)
  - name: flees when hurt
    while: hp < 3
    eventually: running("flee")
    within: 200ms

explore:
  vary: {hp: {min: 0, max: 10}, sees: [false, true]}
