# A grunt who sees the intruder raises the alarm, and charges down the lane.
type: reactiveSelector
name: grunt
children:
  - type: reactiveSequence
    name: fight
    children:
      - {type: condition, name: sees intruder}
      - type: sequence
        name: attack
        children:
          - {type: action, name: shout}
          - {type: action, name: charge}
  - {type: action, name: stand guard}
