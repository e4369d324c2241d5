agents:
  - name: dog
    tree: {type: reactiveSequence, name: dog, children: [{type: condition, name: behind}, {type: action, name: follow}]}
  - {name: robot, tree: robot.xml, btcpp: {version: 4}}
vars: {at: 0}
world: robot.at += 1
leaves: {Drive: running, behind: robot.at > at, follow: running}
scenarios:
  - name: the robot arrives
    steps: [{ticks: 2, expect: {agent: robot, status: success}}]
