# Three soldiers share two cover spots. A finally gives a spot back however its
# use ends: by success, failure or halt. leaky.scenario.yaml does without.
#   rehearse explore scenarios/squad/squad.scenario.yaml
tree: squad.json
agents: [ada, bo, cy]
dt: 500ms
shared: {spots: 2}
vars: {shot_at: false, holding: false}
leaves:
  under fire: shot_at
  claim spot: {answers: spots > 0, on_success: [spots -= 1, holding = true]}
  run to spot: {takes: 500ms}
  return fire: {takes: 1s}
  release spot: {answers: success, on_success: [spots += 1, holding = false]}
  lie flat: {takes: 1s}
  advance: running

invariants:
  - name: no spot is leaked
    never: holding and not running("take cover")
  - name: nobody fires from the open
    always: implies(running("return fire"), holding)
  - name: spots are neither made nor overbooked
    always: spots >= 0 and spots <= 2

explore:
  vary: {shot_at: [false, true]}
  free: [run to spot, return fire]
  reset: true

scenarios:
  - name: the third soldier finds no spot
    steps:
      - expect: {running: [advance]}
      - set: {shot_at: true}
        expect:
          - {halted: [advance], that: spots == 0}
          - {agent: ada, running: [run to spot]}
          - {agent: bo, running: [run to spot]}
          - {agent: cy, running: [lie flat]}
      - set: {ada.shot_at: false} # a spot comes free, but cy stays down for a second
        expect: {agent: cy, running: [lie flat], that: spots == 1}
      - expect: {agent: cy, status: success}
      - expect: {agent: cy, running: [run to spot]}

  - name: a spot is released after success
    steps:
      - set: {ada.shot_at: true}
        expect: {agent: ada, running: [run to spot], that: spots == 1}
      - expect: {agent: ada, events: [under fire success, run to spot success, return fire running]}
      - for: 1s
        expect: {agent: ada, status: success, that: spots == 2}

  - name: a spot is released after failure
    golden: true
    steps:
      - set: {ada.shot_at: true}
      - force: {node: run to spot, answers: failure} # the way is blocked
        expect:
          agent: ada
          events: [under fire success, run to spot failure, release spot success, lie flat running]
          that: spots == 2

  - name: a spot is released after a halt
    steps:
      - set: {ada.shot_at: true}
        ticks: 2
      - set: {ada.shot_at: false}
        expect:
          agent: ada
          events: [under fire failure, return fire halted, release spot success, advance running]
          that: spots == 2

  - name: a reset releases a spot, and only for those who hold one
    vars: {shot_at: true}
    steps:
      - expect: {that: spots == 0}
      - reset: true
        expect:
          - {that: spots == 2}
          - {agent: ada, events: [run to spot halted, release spot success]}
          - {agent: cy, events: [lie flat halted]}

  - name: a claim that is still pending has nothing to release
    leaves: {claim spot: running}
    steps:
      - set: {shot_at: true}
        expect: {running: [claim spot]}
      - set: {shot_at: false}
        expect: {events: [under fire failure, claim spot halted, advance running]}

  - name: a soldier who can neither fire nor hide goes forward
    leaves: {run to spot: success, return fire: failure, lie flat: failure, advance: [success, failure]}
    steps:
      - set: {shot_at: true}
        expect: {status: success, that: spots == 2}
      - expect: {status: failure, that: spots == 2}
