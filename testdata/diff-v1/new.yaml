type: selector
children:
  - {type: condition, name: fed}
  - {type: cooldown, ms: 400, child: {type: action, name: beg}}
