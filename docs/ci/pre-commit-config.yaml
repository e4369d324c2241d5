repos:
  - repo: https://github.com/rehearse/rehearse
    rev: TAG_OR_COMMIT
    hooks:
      - id: rehearse-lint
        args: [--strict, src]
      - id: rehearse-test
        args: [src]
