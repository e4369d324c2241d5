# A boss uses the best attack that is ready: a summons, a slam, or three swipes.
# Cooldowns space the big attacks out, and timeouts keep them from dragging on.
# Each timer is checked a millisecond before its time, and at it.
tree: boss.json
trees: {summon: summon.json, slam: slam.json}
dt: 500ms
vars: {hp: 100, near: true, stunned: false}
leaves:
  stunned: stunned
  player near: near
  enraged: hp <= 30
  reel: {takes: 1s, on_success: stunned = false}
  charge: {takes: 500ms}
  smash: {takes: 500ms}
  swipe: success
default_leaf: running # the three calls, and brood

invariants:
  - name: harmless while stunned
    never: stunned and running("fight")
  - name: lets the player retreat
    never: running("fight") and not near
  - name: summons only in a rage
    always: implies(running("ritual"), hp <= 30)
  - name: no charge lasts two seconds
    always: running_for("charge") < 2000

explore:
  vary: {hp: [100, 30], near: [true, false], stunned: [false, true]}
  free: [call bats, call rats, call wolves, charge, smash, swipe, brood]
  reset: true

scenarios:
  - name: a slam is a wind-up, a charge and a smash
    tags: [slam]
    golden: true
    steps:
      - expect: {that: running("wind up")}
      - at: 999ms
        expect: {running: []}
      - at: 1s
        expect: {running: [charge]}
      - expect: {running: [smash]}
      - expect: {status: success}

  - name: the next slam comes four seconds after the last one ended
    tags: [slam]
    leaves: {smash: failure, swipe: failure} # the player dodges everything
    steps:
      - ticks: 4 # a miss ends the slam too, at 1.5s
        expect: {status: success, that: status("smash") == "failure"}
      - at: 5499ms
        expect: {running: [brood], that: status("slam cooldown") == "failure"}
      - at: 5500ms
        expect: {halted: [brood], that: running("wind up")}

  - name: a charge is given up after two seconds
    tags: [slam]
    leaves: {charge: running}
    steps:
      - ticks: 3 # the charge starts at 1s
      - at: 2999ms
        expect: {running: [charge]}
      - at: 3s
        expect: {halted: [charge], that: running("combo")}

  - name: a blocked charge gives way to three swipes, one a tick
    tags: [slam]
    leaves: {charge: failure}
    steps:
      - ticks: 3
        expect: {status: running, that: starts("swipe") == 1}
      - set: {hp: 30} # a plain selector finishes the attack that it began
        expect: {status: running, that: starts("swipe") == 2}
      - expect: {status: success, that: starts("swipe") == 3}
      - expect: {that: running("ritual")}

  - name: a stun breaks off the slam, and does not start its cooldown
    tags: [slam]
    steps:
      - until: running("smash")
        within: 2s
      - set: {stunned: true}
        expect:
          running: [reel]
          halt_order: [smash, hit or miss, slam, slam cooldown, attacks, fight]
      - for: 1s
        expect: {status: success, that: not stunned}
      - expect: {that: running("wind up")}

  - name: a player who backs off is left alone, whatever the attack
    leaves: {swipe: running}
    steps:
      - expect: {that: running("wind up")}
      - set: {near: false}
        expect: {running: [brood], that: halted("wind up")}
      - set: {near: true}
        until: running("charge")
        within: 2s
      - set: {near: false}
        expect: {running: [brood], halted: [charge]}
      - set: {near: true, hp: 30}
        expect: {that: running("ritual")}
      - set: {near: false}
        expect: {running: [brood], halted: [call bats, call rats, call wolves]}
      - set: {near: true, hp: 100}
        leaves: {charge: failure}
        until: running("swipe")
        within: 2s
      - set: {near: false}
        expect: {running: [brood], halt_order: [swipe, combo, attacks]}

  - name: two answered calls complete the summons
    tags: [summon]
    golden: true
    vars: {hp: 30}
    leaves: {call bats: {takes: 500ms}, call wolves: {takes: 1s}}
    steps:
      - expect: {running: [call bats, call rats, call wolves]}
      - expect: {running: [call rats, call wolves]}
      - expect: {status: success, halted: [call rats]}

  - name: any two calls will do
    tags: [summon]
    vars: {hp: 30}
    leaves: {call bats: failure, call rats: success, call wolves: [running, success]}
    steps:
      - expect: {running: [call wolves]} # one failure is not the end
      - expect: {status: success}

  - name: two failed calls end the summons
    tags: [summon]
    vars: {hp: 30}
    leaves: {call rats: failure, call wolves: failure}
    steps:
      - expect: {halted: [call bats], that: running("wind up")}

  - name: a summons is given up after three seconds
    tags: [summon]
    vars: {hp: 30}
    steps:
      - expect: {that: running("ritual")}
      - at: 2999ms
        expect: {halted: []}
      - at: 3s
        expect: {halted: [call bats, call rats, call wolves], that: running("wind up")}

  - name: the next summons comes six seconds after the last one ended
    tags: [summon]
    vars: {hp: 30}
    leaves: {call bats: success, call rats: success}
    steps:
      - expect: {status: success}
      - at: 5999ms
        expect: {that: status("summon cooldown") == "failure"}
      - set: {near: false} # so that the boss chooses afresh
        at: 5999ms
      - set: {near: true}
        at: 6s
        expect: {that: status("ritual") == "success"}

  - name: healing ends the rage in mid-summons
    tags: [summon]
    vars: {hp: 30}
    steps:
      - expect: {that: running("ritual")}
      - set: {hp: 31}
        expect: {halted: [call bats, call rats, call wolves], that: running("wind up")}

  - name: a boss that shakes off a stun fights on at once
    vars: {stunned: true}
    steps:
      - expect: {running: [reel]}
      - set: {stunned: false}
        expect: {halted: [reel], that: running("wind up")}

  - name: a reset ends the reeling, and leaves the variables
    vars: {stunned: true}
    steps:
      - expect: {running: [reel]}
      - reset: true
        expect: {halt_order: [reel, stagger, boss], that: stunned}

  - name: with nobody to fight the boss answers as its last child does
    vars: {near: false, stunned: true}
    leaves: {reel: failure, brood: [success, failure]}
    steps:
      - expect: {status: success}
      - expect: {status: failure}
