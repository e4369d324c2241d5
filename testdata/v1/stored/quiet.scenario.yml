tree: {type: wait, ms: 500}
scenarios: [{name: quiet, golden: true, steps: [{ticks: 6}]}]
