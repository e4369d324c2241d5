# Two grunts and an archer. "rehearse explore" proves that the archer never shoots a grunt.
agents:
  - {name: grunt, count: 2, tree: grunt.yaml}
  - {name: archer, tree: archer.yaml}
vars: {sees: false, in_lane: false}
shared: {alarm: 0} # milliseconds for which it still rings
world:
  - alarm = max(alarm - dt, 0)
leaves:
  sees intruder: sees
  shout: {takes: 200ms, on_start: alarm = 1000}
  charge: {takes: 300ms, on_start: in_lane = true, on_success: in_lane = false, on_halt: in_lane = false}
  stand guard: running
  hears alarm: alarm > 0
  lane clear: not any(in_lane)
  draw: {takes: 200ms}
  loose: success
  watch: running
invariants:
  - name: no friendly fire
    never: called("loose") and any(in_lane)
explore:
  vary: {grunt.sees: [false, true]}

scenarios:
  - name: one grunt raises the alarm, and the archer answers
    golden: true
    steps:
      - expect: [{agent: grunt, running: [stand guard]}, {agent: archer, running: [watch]}]
      - set: {grunt_0.sees: true}
        expect:
          - {agent: grunt_0, running: [shout]}
          - {agent: grunt_1, running: [stand guard]}
          - {agent: archer, running: [draw], halted: [watch]}
      - set: {grunt_0.sees: false}
        ticks: 2
        expect: {agent: archer, events_include: [draw success, loose success]}

  - name: the archer holds fire while a grunt charges
    vars: {grunt.sees: true}
    steps:
      - ticks: 3
        expect: [{that: count(running("charge")) == 2}, {agent: archer, running: [watch], halted: [draw]}]
      - until: not any(in_lane)
        within: 1s
        expect: [{agent: grunt, status: success}, {agent: archer, running: [draw]}]

  - name: the alarm dies down
    steps:
      - set: {grunt_1.sees: true}
      - set: {grunt_1.sees: false}
        until: archer.running("watch")
        within: 2s
        expect: {that: now == 1000}
