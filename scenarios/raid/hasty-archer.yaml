# This archer looks down the lane only once, before drawing.
type: reactiveSelector
name: archer
children:
  - type: reactiveSequence
    name: answer
    children:
      - {type: condition, name: hears alarm}
      - type: sequence
        name: shot
        children:
          - {type: condition, name: lane clear, nolint: [unchecked-guard]}
          - {type: action, name: draw}
          - {type: action, name: loose}
  - {type: action, name: watch}
