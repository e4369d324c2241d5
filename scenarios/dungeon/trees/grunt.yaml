type: stunnable
child:
  type: reactiveSelector
  name: grunt
  haltFirst: true
  children:
    - type: reactiveSequence
      name: escape
      children:
        - {type: hpBelow, hp: 3}
        - {type: tree, name: retreat}
    - type: reactiveSequence
      name: fight
      children:
        - {type: condition, name: sees hero}
        - type: randomSelector
          name: pick a blow
          weights: [3, 1]
          children:
            - {type: tree, name: attack, ports: {clip: jab, windup: 200, damage: 1}}
            - type: cooldown
              ms: 3000
              from: start
              child: {type: tree, name: attack, ports: {clip: slam, windup: 600, damage: 4}}
    - {type: action, name: patrol}
