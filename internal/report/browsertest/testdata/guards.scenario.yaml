tree:
  type: reactiveSelector
  name: guard
  children:
    - {type: sequence, name: escape, children: [{type: condition, name: hurt}, {type: action, name: flee}]}
    - {type: sequence, name: hunt, children: [{type: condition, name: sees}, {type: action, name: chase}]}
agents: [ada, bob]
vars: {hp: 10, dist: 5}
leaves: {hurt: hp < 3, sees: dist < 8, flee: running, chase: running}
scenarios:
  - name: a reset
    steps: [{ticks: 1}, {reset: true}]
  - name: an injury
    steps:
      - ticks: 14
      - set: {ada.dist: 6}
      - ticks: 4
      - set: {bob.hp: 2}
        expect: {running: [chase]}
