version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - nilerr
    - nolintlint
    - revive
    - testifylint
    - thelper
    - unconvert
    - unparam
    - usetesting
  settings:
    gocognit:
      min-complexity: 35
    gocritic:
      disabled-checks: [mapKey] # tables of spellings have spaces in their keys
    staticcheck:
      checks: [all, -QF1008] # naming an embedded field is often clearer
    testifylint:
      disable: [require-error] # it asks for require inside WaitGroup.Go
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling
    rules:
      # Tests misspell on purpose.
      - path: _test\.go
        linters: [misspell]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable:
    - gofmt
