type: sequence
children:
  - {type: action, name: play, ports: {clip: "{clip}"}}
  - {type: wait, ms: "{windup}"}
  - {type: action, name: strike, ports: {damage: "{damage}"}}
