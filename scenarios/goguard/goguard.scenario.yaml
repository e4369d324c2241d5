# The tree and its leaves are in guard.go, and scenario_test.go binds them to this file.
#   go test ./scenarios/goguard
go: true

invariants:
  - name: no ghosts
    never: running("chase") and not sees
  - name: moves while fleeing
    always: implies(running("flee"), moving)

explore:
  vary: {hp: [10, 2], sees: [false, true], target: [0, 5]}
  reset: true

scenarios:
  - name: an injury interrupts the chase
    golden: true
    vars: {sees: true, target: 9, nerve: 1}
    steps:
      - ticks: 3
        expect: {running: [chase], that: at == 3}
      - set: {hp: 2}
        expect: {running: [flee], halted: [chase], that: shouts == 1}
      - until: home
        within: 1s
        expect: {running: [hide], that: not moving}

  - name: a guard with no nerve flees in silence
    vars: {hp: 2, at: 5, nerve: 0}
    steps:
      - expect: {events: [hurt success, flee running], that: shouts == 0}

  - name: a blocked chase sends the guard back to its rounds
    vars: {sees: true}
    leaves: {chase: failure} # in place of the Go code
    steps:
      - expect: {running: [patrol]}

  - name: the rounds go out, rest for a second and come home
    steps:
      - ticks: 3
        expect: {that: [at == 3, running("rest")]}
      - at: 1199ms
        expect: {running: []}
      - at: 1200ms
        expect: {running: [go home]}
      - ticks: 2
        expect: {status: success, that: home}
