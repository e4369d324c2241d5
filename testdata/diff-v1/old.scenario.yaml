# Written by rehearse generate. It records what the tree does, which need not be what it should do.
# Read it before you trust it: a bug in the tree is a passing check here.
tree: old.yaml

# What each leaf answers until a step says otherwise.
leaves:
  fed: failure
  beg: running

# What a search may try.
explore:
  free: all
  reset: true

scenarios:
  - name: the tree succeeds when fed holds
    steps:
      - leaves: {fed: success}
        expect: {status: success, actions: []}

  - name: beg runs after 300ms
    steps:
      - leaves: {beg: failure}
        expect: {status: failure, actions: [beg failure]}
      - ticks: 2
        expect: {status: failure, actions: []}
      - expect: {status: failure, actions: [beg failure]}

  - name: the tree succeeds when beg succeeds
    steps:
      - leaves: {beg: success}
        expect: {status: success, actions: [beg success]}

  - name: beg goes on when fed holds
    steps:
      - expect: {status: running, actions: [beg running]}
      - leaves: {fed: success}
        expect: {status: running, actions: [beg running]}
      - reset: true
        expect: {actions: [beg halted]}
