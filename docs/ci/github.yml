name: trees
on: [push, pull_request]
jobs:
  rehearse:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix: {shard: [1, 2, 3, 4]}
    steps:
      - uses: actions/checkout@v4
      - uses: rehearse/rehearse@main
        with:
          args: test scenarios --strict --shard ${{ matrix.shard }}/4 --junit out/junit.xml --html out/report.html
      - uses: actions/upload-artifact@v4
        if: always()
        with: {name: "rehearse-${{ matrix.shard }}", path: out}
