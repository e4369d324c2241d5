tree: robot.xml
btcpp: {main: Main, tick: once, acts_as: {Insist: RetryUntilSuccessful}}
vars: {attempts: 2}
leaves: {Beep: success, Charged: true, ToDock: running}
scenarios:
  - name: two tries
    golden: true
    steps:
      - {until: status("$") == "failure", within: 1s, expect: {halted: [ToDock, ToDock]}}
