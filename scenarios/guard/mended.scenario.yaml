# Two changes mend the bugs of bugs.scenario.yaml. A reactiveSequence asks its
# condition on every tick, and haltFirst halts the old branch before the new one acts.
#   rehearse explore scenarios/guard/mended.scenario.yaml
tree: mended.json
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
  - name: the chase ends when the target is out of sight
    golden: true
    steps:
      - set: {sees: true}
        expect: {running: [chase]}
      - set: {sees: false}
        expect: {running: [patrol], halted: [chase]}

  - name: the chase is halted before the flight starts
    golden: true
    steps:
      - set: {sees: true}
        expect: {running: [chase]}
      - set: {hp: 2}
        expect:
          events: [hurt success, chase halted, flee running]
          that: moving
      - for: 500ms
        expect: {status: success}

  - name: a healed guard stops fleeing
    vars: {hp: 2}
    steps:
      - expect: {running: [flee]}
      - set: {hp: 3}
        expect: {running: [patrol], halted: [flee]}

  - name: a quiet guard patrols and rests for a second
    steps:
      - expect: {running: [patrol]}
      - at: 300ms # at the next post
        expect: {running: [], that: running("rest")}
      - at: 1299ms
        expect: {status: running}
      - at: 1300ms
        expect: {status: success}

  - name: an intruder cuts the rest short
    steps:
      - until: running("rest")
        within: 1s
      - set: {sees: true}
        expect: {running: [chase], halt_order: [rest, rounds]}
      - leaves: {chase: success} # caught
        expect: {status: success, running: []}

  - name: each branch that fails hands over to the next
    vars: {hp: 2, sees: true}
    leaves: {flee: failure, chase: failure, patrol: failure}
    steps:
      - expect:
          status: failure
          events: [hurt success, flee failure, sees success, chase failure, patrol failure]

  - name: a reset halts the deepest node first
    vars: {hp: 2}
    steps:
      - expect: {running: [flee]}
      - reset: true
        expect: {running: [], halt_order: [flee, escape, guard]}
