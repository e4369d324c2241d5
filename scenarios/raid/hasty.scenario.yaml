# Neither tree has a fault alone. Together, a grunt runs into a shot: see "rehearse explore" on this file.
agents:
  - {name: grunt, count: 2, tree: grunt.yaml}
  - {name: archer, tree: hasty-archer.yaml}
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
