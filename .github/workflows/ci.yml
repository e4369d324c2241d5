name: ci
on:
  push: {branches: [main]}
  pull_request:
  workflow_call:
permissions: {contents: read}
jobs:
  ci:
    runs-on: ubuntu-latest
    container: golang:1.26 # Debian, which packages Chromium
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE" # another user owns the checkout
      - run: bash .ci/run
        env: {GOFLAGS: -buildvcs=false}
