# Agents share a tree and nothing else: each has its own variables, timers and running nodes.
tree: mended.json
agents: [ada, bo, cy]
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

scenarios:
  - name: each guard minds its own business
    steps:
      - expect: {running: [patrol]} # all three
      - set: {ada.sees: true, bo.hp: 2}
        expect:
          - {agent: ada, running: [chase], halted: [patrol]}
          - {agent: bo, running: [flee], halted: [patrol]}
          - {agent: cy, running: [patrol], halted: []}

  - name: resetting one guard leaves the others on time
    steps:
      - ticks: 2
      - reset: [bo]
        expect:
          - {agent: ada, halted: []}
          - {agent: bo, halted: [patrol]}
      - ticks: 2
        expect:
          - {agent: ada, that: running("rest")}
          - {agent: bo, running: [patrol]}
          - {agent: cy, that: running("rest")}
