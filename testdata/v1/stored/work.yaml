type: chance
name: mood
p: 0.5
child:
  type: sequence
  children:
    - {type: action, name: take tool}
    - type: finally
      cleanup: return tool
      child:
        type: timeout
        ms: 650.5
        child:
          type: parallel
          succeed: 1
          fail: 1
          children:
            - {type: retry, name: again, times: 2, child: {type: action, name: saw}}
            - {type: action, name: whistle}
    - {type: wait, ms: 100}
