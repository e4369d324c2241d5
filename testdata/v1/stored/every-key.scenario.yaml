tree: worker.json
trees:
  work: work.yaml
  idle: {type: cooldown, ms: 200, child: {type: succeed, child: {type: action, name: hum}}}
agents: [ada, bo]
vars: {hp: 10, mode: calm, busy: false}
shared: {tools: 1}
dt: 100ms
seed: 7
leaves:
  hurt: hp < 3
  take tool: {answers: tools > 0, on_success: [tools -= 1, busy = true]}
  return tool: {answers: success, on_start: [tools += 1, busy = false]}
  saw: {takes: 200ms, then: [failure, success], cycle: true, on_failure: hp -= 1}
  whistle: [running, running, success]
  rest: {succeed_when: hp >= 5, fail_when: mode == "panic", on_tick: hp += 1, on_halt: mode = "calm"}
default_leaf: success
invariants:
  - {name: no debt, always: tools >= 0}
  - {name: no idle tool, never: busy and not running("saw") and not running("again")}
  - {name: rests, while: hp < 3, eventually: running("rest"), within: 1s}
explore:
  vary: {hp: {min: 0, max: 10}, mode: [calm, panic]}
  free: [saw]
  dt: [100ms, 1s]
  reset: true
scenarios:
  - name: Every step
    tags: [frozen]
    golden: true
    vars: {bo.hp: 9}
    leaves: {hum: failure}
    steps:
      - force: [{node: mood, answers: [hit]}, {node: hurt, answers: [failure], agent: bo}]
        expect:
          - {agent: ada, status: running, running: [saw, whistle]}
          - {agent: bo, events: [hurt failure, take tool failure, hum failure]}
      - ticks: 1
      - set: {ada.hp: 1}
        expect:
          agent: ada
          halted: [saw, whistle]
          that: [halted("saw"), starts("saw") == 1, running_for("rest") == 0, 'status("$") in ["running"]']
      - for: 250ms
      - leaves: {whistle: running}
        until: hp >= 3
        within: 1s
      - at: 5s
      - reset: [ada]
      - reset: true
        expect: {halt_order: [], agent: ada, that: 'implies(agent == "ada", min(now, 1) + max(0, abs(-1)) % 2 == (busy ? 0 : 2))'}
  - name: Rolls and a timeout
    golden: true
    leaves: {saw: running, whistle: running}
    steps: [{for: 1s}, {leaves: {whistle: success}, for: 500ms}]
