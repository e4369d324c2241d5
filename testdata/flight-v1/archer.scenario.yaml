# Written by rehearse replay. It plays a recorded run again, so a bug in that run is a passing check here.
# Point 'tree' at a mended tree to see what that would have done.
# Ticks are moved by up to 30ms to be 100ms apart, which changes nothing that this tree does.
tree: archer.yaml

# Stand-ins for your own node types. Each acts as its type did in this run.
types:
  utility: choice
dt: 100ms
vars:
  hp: 0
  odd: false
  mood: calm

# What each leaf answers until a step says otherwise.
leaves:
  c0: failure
  a0: running
  a1: success
  utility: 0
  a2: failure
  c1: success

# What a search may try.
explore:
  free: all
  reset: true

scenarios:
  - name: the recorded run
    golden: brief
    start:
      after: 600ms
      finished: {c0: failure}
      cooldowns: {cooldown: 100ms}
      running: {a0: 400ms, "$.children[2]": 100ms, a2: 600ms}
      passes: {"$.children[2]": 2}
    steps:
      - force: [{node: random-selector, answers: [0]}]
      - {leaves: {a0: success, a2: success}, force: [{node: random-selector, answers: [1]}], ticks: 2}
      - leaves: {utility: 1}
      - {leaves: {utility: 0, a2: running}, force: [{node: chance, answers: [miss]}, {node: random-selector, answers: [1]}]}
      - leaves: {utility: 1, c1: failure}
      - leaves: {c1: success}
      - {leaves: {a0: failure, a1: running, utility: 0}, force: [{node: chance, answers: [hit]}, {node: random-selector, answers: [0]}, {node: a2, answers: [success]}]}
      - leaves: {utility: 1}
      - leaves: {utility: 0}
      - {leaves: {a0: running}, force: [{node: chance, answers: [hit]}, {node: random-selector, answers: [0]}, {node: a2, answers: [success]}]}
      - leaves: {utility: 1, c1: failure}
      - leaves: {a0: failure, utility: 0}
      - force: [{node: random-selector, answers: [0]}, {node: a1, answers: [success]}]
      - halt: true
      - {set: {hp: 3, odd: true, mood: très fâché}, leaves: {utility: 1, c1: success}, force: [{node: random-selector, answers: [1]}]}
      - reset: true
      # c0 halted its own agent.
      - force: [{node: c0, answers: [failure], then: halt}]
      - {leaves: {c0: success}, force: [{node: chance, answers: [miss]}, {node: random-selector, answers: [1]}]}
      - {leaves: {utility: 0}, force: [{node: a2, answers: [failure]}], ticks: 2}
      - force: [{node: chance, answers: [miss]}, {node: random-selector, answers: [1]}]
      # c1 reset its own agent.
      - {leaves: {utility: 1, c1: failure}, force: [{node: c1, answers: [failure], then: reset}]}
      - {leaves: {a0: success, c1: success}, force: [{node: chance, answers: [hit]}, {node: random-selector, answers: [1]}]}
      - {leaves: {utility: 0}, force: [{node: a2, answers: [failure]}]}
      - leaves: {utility: 1, c1: failure}
      - {leaves: {c1: success}, force: [{node: chance, answers: [miss]}, {node: random-selector, answers: [1]}], ticks: 3}
      - {leaves: {a0: failure, utility: 0}, force: [{node: chance, answers: [hit]}, {node: random-selector, answers: [0]}]}
      - {leaves: {utility: 1, c1: failure}, expect: {status: running, running: [a1]}}
