type: selector
children:
  - {type: condition, name: fed}
  - {type: cooldown, ms: 300, child: {type: action, name: beg}}
