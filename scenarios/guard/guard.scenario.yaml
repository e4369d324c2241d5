# A guard flees before it chases, and chases before it patrols.
# These scenarios pass and reach every outcome of every node, and yet the tree
# has two bugs: see bugs.scenario.yaml.
tree: guard.json
vars: {hp: 10, sees: false}
leaves:
  hurt: hp < 3
  sees: sees
  flee: {takes: 500ms}
  chase: running
  patrol: {takes: 300ms}

scenarios:
  - name: a quiet guard patrols and rests for a second
    golden: true
    steps:
      - expect: {running: [patrol]}
      - at: 300ms # at the next post
        expect: {running: [], that: running("rest")}
      - at: 1299ms
        expect: {status: running}
      - at: 1300ms
        expect: {status: success}
      - expect: {running: [patrol]}

  - name: an injury interrupts the chase
    golden: true
    steps:
      - expect: {running: [patrol]}
      - set: {sees: true}
        expect: {running: [chase], halted: [patrol]}
      - set: {hp: 3} # not hurt yet
        expect: {running: [chase], halted: []}
      - set: {hp: 2}
        expect: {running: [flee], halted: [chase]}
      - for: 500ms
        expect: {status: success}

  - name: an intruder cuts the rest short
    steps:
      - until: running("rest")
        within: 1s
      - set: {sees: true}
        expect: {running: [chase], halt_order: [rest, rounds]}
      - leaves: {chase: success} # caught
        expect: {status: success, running: []}

  - name: a guard that has begun to flee goes on, even when healed
    vars: {hp: 2}
    steps:
      - expect: {running: [flee]}
      - set: {hp: 10}
        expect: {events: [flee running]}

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
