type: selector
name: mob
children:
  - type: sequence
    name: hunt
    children:
      - {type: condition, name: sees} # nolint: unchecked-guard
      - {type: action, name: chase}
      - {type: cooldown, name: breath, ms: 2000, child: {type: action, name: bite}}
  - {type: action, name: wander}
