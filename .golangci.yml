version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - testifylint
    - unconvert
    - unparam
  settings:
    gocritic:
      disabled-checks: [appendAssign]
    misspell:
      # The tokenizer reads these on purpose.
      ignore-rules: [dissallow]
    testifylint:
      # A failed assert in a table should not hide the rows after it.
      disable: [require-error]
  exclusions:
    presets:
      - std-error-handling
    rules:
      - path: example_test\.go
        text: exitAfterDefer
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
