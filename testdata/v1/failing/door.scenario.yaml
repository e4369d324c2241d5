tree: {type: sequence, children: [{type: condition, name: clear}, {type: action, name: close}]}
vars: {blocked: false}
leaves: {clear: not blocked, close: {takes: 300ms}}
invariants:
  - {name: no pinching, never: blocked and running("close")}
  - {name: one door, always: 'implies(running("close"), status("$") == "running")'}
explore: {vary: {blocked: [false, true]}}
scenarios:
  - {name: it closes, tags: [quick], steps: [{ticks: 4, expect: {status: success}}]}
  - {name: it is quick, steps: [{expect: {status: success}}]}
  - {name: it stops, steps: [{ticks: 1}, {set: {blocked: true}}]}
  - {name: it has a golden, golden: true, steps: [{ticks: 1}]}
