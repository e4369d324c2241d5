# A reactive sequence starts from its first child on every tick, so it repeats earlier actions.
# Put only conditions in front of its last child, and steps in a plain sequence.
# rehearse lint reports this as repeated-action, which the tree silences.
tree: repeated-action.json
vars: {coins: 10}
leaves:
  pay fare: {answers: success, on_success: coins -= 1}
  travel: {takes: 300ms}

scenarios:
  - name: one ride costs four fares
    golden: true
    steps:
      - expect: {events: [pay fare success, travel running]}
      - expect: {events: [pay fare success, travel running]}
      - ticks: 2
        expect: {status: success, that: coins == 6}

  - name: a slow payment starts the journey over
    leaves: {pay fare: [success, running, success]}
    steps:
      - expect: {running: [travel]}
      - expect: {running: [pay fare], halted: [travel]}
      - expect: {running: [travel], that: starts("travel") == 2}
