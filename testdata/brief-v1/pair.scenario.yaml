tree: {type: finally, cleanup: stow, child: {type: action, name: dig}}
agents: [ada, bo]
leaves: {dig: [running, success], stow: success}
scenarios:
  - name: two agents and a cleanup
    golden: brief
    steps: [{ticks: 2}]
