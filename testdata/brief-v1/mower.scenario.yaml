tree: mower.xml
btcpp: {version: 4, conditions: [Dry]}
vars: {dry: true, lawns: 0}
leaves:
  Dry: dry
  Plan: {answers: [success, failure], on_success: port.route = "north"}
  Mow: running
scenarios:
  - name: every fact
    golden: brief
    steps:
      - ticks: 4
      - set: {dry: false}
      - set: {dry: true}
      - {leaves: {Plan: success}}
      - reset: true
