# A repeat never spins a frame: it makes one pass a tick, however quick its child is.
# For three shots in one tick, use a sequence of three.
tree: slow-repeat.json
leaves:
  shoot: success

scenarios:
  - name: three shots take three ticks
    golden: true
    steps:
      - expect: {status: running, events: [shoot success], running: []}
      - expect: {status: running, events: [shoot success]}
      - expect: {status: success, events: [shoot success]}

  - name: time that has passed is not made up for
    steps:
      - expect: {events: [shoot success]}
      - at: 60s
        expect: {status: running, events: [shoot success]}
