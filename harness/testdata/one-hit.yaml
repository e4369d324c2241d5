agents: [{name: grunt, count: 2}, healer]
scenarios:
  - name: one hit makes one flinch
    steps:
      - do: grunt_1.hurt(5)
        ticks: 10
        expect: {that: [grunt_1.flinches == 1, sum(flinches) == 1]}
