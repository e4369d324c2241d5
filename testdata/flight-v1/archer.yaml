type: parallel
succeed: 4
fail: 4
children:
  - {type: condition, name: c0}
  - type: retry
    times: Infinity
    child:
      type: invert
      child:
        type: succeed
        child:
          type: cooldown
          ms: 300
          child: {type: chance, p: 0.5, child: {type: action, name: a0}}
  - type: repeat
    times: 50
    child:
      type: succeed
      child:
        type: timeout
        ms: 200
        child:
          type: randomSelector
          children: [{type: action, name: a1}, {type: wait, ms: 300}]
  - type: repeat
    times: Infinity
    child:
      type: succeed
      child:
        type: utility
        children: [{type: action, name: a2}, {type: condition, name: c1}]
