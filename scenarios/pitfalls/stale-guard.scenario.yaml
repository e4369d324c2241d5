# A plain sequence does not re-check its guard: it resumes at its running child.
# Use a reactiveSequence when the condition must hold for as long as the action runs.
# rehearse lint reports this as unchecked-guard, which the tree silences.
tree: stale-guard.json
vars: {light: green}
leaves:
  light is green: light == "green"
  cross: {takes: 300ms}

scenarios:
  - name: the light turns red and nobody looks
    golden: true
    steps:
      - expect: {events: [light is green success, cross running]}
      - set: {light: red}
        expect:
          trace: |
            crossing running
              light is green ·
              cross running
      - ticks: 2
        expect: {status: success}
      - expect: {status: failure} # only a new attempt asks again
