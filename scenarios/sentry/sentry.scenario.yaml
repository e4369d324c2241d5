go: true
scenarios:
  - name: an injury ends the patrol
    steps:
      - expect: {running: [patrol]}
      - set: {hp: 2}
        expect: {running: [flee], halted: [patrol], that: moving}
invariants:
  - name: flees only while hurt
    never: running("flee") and hp >= 3
explore:
  vary: {hp: {min: 0, max: 10}}
