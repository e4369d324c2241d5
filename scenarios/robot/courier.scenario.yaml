# The hatch is never open while the wheels turn, and nothing moves while the stop is pressed.
#   rehearse explore scenarios/robot/courier.scenario.yaml
tree: courier.xml
btcpp: {nav2: lyrical}
vars: {stop: false, moved: false, patience: 2}
leaves:
  StopReleased: not stop
  moved a metre: moved
  PlanPath: {answers: success, on_success: moved = false}
  FollowPath: {takes: 1s}
  Spin: {takes: 300ms}
  BackUp: {takes: 300ms}
  OpenHatch: {takes: 2s}

invariants:
  - name: the hatch stays shut on the move
    never: running("OpenHatch") and (running("FollowPath") or running("Spin") or running("BackUp"))
  - name: the stop halts everything
    never: stop and running("errand")

explore:
  vary: {stop: [false, true], moved: [false, true], patience: [0, 1, 2]}
  free: [PlanPath, FollowPath, Spin, BackUp, OpenHatch]
  dt: [1s, 30s]
  reset: true

scenarios:
  - name: a blocked courier spins and then delivers
    golden: true
    leaves: {FollowPath: {takes: 1s, then: [failure, success]}}
    steps:
      - expect: {running: [FollowPath]}
      - at: 1s
        expect: {running: [Spin]}
      - until: running("OpenHatch")
        within: 2s
      - for: 2s
        expect: {status: success}

  - name: it plans again only after it has moved
    steps:
      - ticks: 3
        expect: {that: starts("PlanPath") == 1}
      - set: {moved: true}
        expect: {running: [FollowPath], that: starts("PlanPath") == 2}

  - name: it takes turns to spin and back up until its patience ends
    vars: {patience: 3}
    leaves: {PlanPath: failure}
    steps:
      - expect: {running: [Spin]}
      - at: 300ms
        expect: {running: [BackUp]}
      - at: 600ms
        expect: {running: [Spin]}
      - at: 900ms
        expect: {status: failure}

  - name: it gives up when it can neither spin nor back up
    leaves: {FollowPath: failure, Spin: failure, BackUp: failure}
    steps:
      - expect: {status: failure, that: starts("FollowPath") == 1}

  - name: the stop halts the planner and the wheels
    leaves: {PlanPath: [success, running]}
    steps:
      - set: {moved: true}
        ticks: 2
        expect: {running: [PlanPath, FollowPath]}
      - set: {stop: true}
        expect: {status: failure, halted: [PlanPath, FollowPath]}

  - name: the stop halts a recovery
    leaves: {FollowPath: failure}
    steps:
      - expect: {running: [Spin]}
      - set: {stop: true}
        expect: {halted: [Spin]}
      - set: {stop: false}
        leaves: {Spin: failure}
        expect: {running: [BackUp]}
      - set: {stop: true}
        expect: {halted: [BackUp]}

  - name: it waits at the door for half a minute
    leaves: {FollowPath: success, OpenHatch: running}
    steps:
      - expect: {running: [OpenHatch]}
      - at: 29999ms
        expect: {status: running}
      - at: 30s
        expect: {status: failure, halted: [OpenHatch]}

  - name: a cancelled mission shuts the hatch
    leaves: {FollowPath: success}
    steps:
      - expect: {running: [OpenHatch]}
      - reset: true
        expect: {halted: [OpenHatch]}

  - name: a jammed hatch fails the mission
    leaves: {FollowPath: success, OpenHatch: failure}
    steps:
      - expect: {status: failure}
