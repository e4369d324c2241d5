tree: {type: action, name: "</script><img src=x onerror=alert(1)>"}
agents: ["<img src=a>", "<!--<script>"]
vars: {word: "</script><img src=v>"}
default_leaf: running
scenarios:
  - name: "</script><img src=s onerror=alert(2)>"
    steps: [{expect: {running: []}}]
