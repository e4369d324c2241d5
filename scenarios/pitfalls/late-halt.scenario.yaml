# The new branch starts before the old one is halted, so the old one's clean-up has the last word.
# "haltFirst": true on the reactive node turns the order round, as in ../guard/mended.json.
tree: late-halt.json
vars: {fire: false, speaker: silent}
leaves:
  fire: fire
  play siren: {answers: running, on_start: speaker = "siren", on_halt: speaker = "silent"}
  play music: {answers: running, on_start: speaker = "music", on_halt: speaker = "silent"}

scenarios:
  - name: stopping the music silences the siren
    golden: true
    steps:
      - expect: {that: speaker == "music"}
      - set: {fire: true}
        expect:
          events: [fire success, play siren running, play music halted]
          running: [play siren]
          that: speaker == "silent"
