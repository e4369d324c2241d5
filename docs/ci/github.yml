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
        with: {submodules: true}
      - uses: actions/setup-go@v5
        with: {go-version: "1.26"}
      - run: go -C tools/rehearse install ./cmd/rehearse
      - run: rehearse test scenarios --strict --shard ${{ matrix.shard }}/4 --junit out/junit.xml --html out/report.html
      - uses: actions/upload-artifact@v4
        if: always()
        with: {name: "rehearse-${{ matrix.shard }}", path: out}
