tree:
  type: reactiveSequence
  children:
    - {type: condition, name: clear}
    - {type: action, name: close}
vars: {blocked: false}
leaves:
  clear: not blocked
  close: {takes: 300ms}
scenarios:
  - name: the door closes
    steps:
      - {until: status("close") == "success", within: 1s}
  - name: a foot stops it
    steps:
      - expect: {running: [close]}
      - {set: {blocked: true}, expect: {halted: [close]}}
