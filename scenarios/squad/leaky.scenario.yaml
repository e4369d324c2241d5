# A node can end in three ways. This tree gives its cover spot back after a
# success, and on a halt, and forgets failure. squad.json mends it with finally.
#   rehearse explore scenarios/squad/leaky.scenario.yaml
tree: leaky.json
agents: [ada, bo, cy]
dt: 500ms
shared: {spots: 2}
vars: {shot_at: false, holding: false}
leaves:
  under fire: shot_at
  claim spot: {answers: spots > 0, on_success: [spots -= 1, holding = true]}
  run to spot: {takes: 500ms, on_halt: [spots += 1, holding = false]}
  return fire: {takes: 1s, on_halt: [spots += 1, holding = false]}
  release spot: {answers: success, on_success: [spots += 1, holding = false]}
  lie flat: {takes: 1s}
  advance: running

invariants:
  - name: no spot is leaked
    never: holding and not running("take cover")

explore:
  vary: {shot_at: [false, true]}
  free: [run to spot, return fire]
  reset: true
