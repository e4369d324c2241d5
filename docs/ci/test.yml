name: trees
on: [push, pull_request]
jobs:
  rehearse:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: rehearse/rehearse@main
        with:
          args: test scenarios --strict --html out/report.html
      - uses: actions/upload-artifact@v4
        if: always()
        with: {name: rehearse, path: out}
