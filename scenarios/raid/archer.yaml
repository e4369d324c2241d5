# An archer who answers the alarm, and holds fire whenever a grunt is in the lane.
type: reactiveSelector
name: archer
children:
  - type: reactiveSequence
    name: answer
    children:
      - {type: condition, name: hears alarm}
      - {type: condition, name: lane clear}
      - type: sequence
        name: shot
        children:
          - {type: action, name: draw}
          - {type: action, name: loose}
  - {type: action, name: watch}
