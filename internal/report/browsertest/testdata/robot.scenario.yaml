# A tree as large and as deep as a real robot's, in which one tick can go over a node several times.
tree: navigate.xml
btcpp: {version: 4}
default_leaf: success
leaves:
  FollowThePlannedPath: {takes: 500ms, then: [failure, success]}
  DockAtTheChargingStation: {takes: 300ms}
scenarios:
  - name: the controller fails once
    steps: [{for: 1500ms, expect: {status: running}}]
