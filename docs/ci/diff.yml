name: what the tree now does
on: pull_request
jobs:
  diff:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with: {ref: "${{ github.base_ref }}", path: base}
      - uses: rehearse/rehearse@main
        with:
          args: diff base/scenarios/guard/guard.json scenarios/guard/guard.json --html out/diff.html
      - uses: actions/upload-artifact@v4
        if: always()
        with: {name: diff, path: out}
