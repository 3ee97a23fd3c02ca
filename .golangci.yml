version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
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
    depguard:
      rules:
        envvar:
          files: ["${config-path}/envvar/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/caarlos0/env/v11
        config:
          files: ["${config-path}/config/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/caarlos0/env/v11
            - github.com/rocshmem-go/rocshmem/envvar
        hip:
          files: ["${config-path}/hip/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/rocshmem-go/rocshmem/internal/native/dl
            - github.com/rocshmem-go/rocshmem/internal/native/gpuapi
            - github.com/rocshmem-go/rocshmem/internal/native/rtc
          deny:
            - {pkg: github.com/rocshmem-go/rocshmem, desc: see the table in docs/architecture.md}
        bootstrap:
          files: ["${config-path}/bootstrap/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/rocshmem-go/rocshmem/config
            - github.com/rocshmem-go/rocshmem/envvar
            - github.com/rocshmem-go/rocshmem/internal/native/mpi
            - github.com/rocshmem-go/rocshmem/internal/host/netif
            - github.com/rocshmem-go/rocshmem/internal/text/ranges
          deny:
            - {pkg: github.com/rocshmem-go/rocshmem, desc: see the table in docs/architecture.md}
        backends:
          files: ["${config-path}/internal/runtime/backend/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/rocshmem-go/rocshmem/bootstrap
            - github.com/rocshmem-go/rocshmem/config
            - github.com/rocshmem-go/rocshmem/envvar
            - github.com/rocshmem-go/rocshmem/hip
            - github.com/rocshmem-go/rocshmem/internal/runtime/backend$
            - github.com/rocshmem-go/rocshmem/internal/native/mpi
            - github.com/rocshmem-go/rocshmem/internal/text/ranges
            - github.com/rocshmem-go/rocshmem/internal/runtime/region
            - github.com/rocshmem-go/rocshmem/internal/host/topology
            - github.com/rocshmem-go/rocshmem/internal/native/verbs
            - github.com/rocshmem-go/rocshmem/internal/runtime/watch
          deny:
            - {pkg: github.com/rocshmem-go/rocshmem, desc: see the table in docs/architecture.md}
        examples:
          files: ["${config-path}/examples/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/rocshmem-go/rocshmem/bootstrap
            - github.com/rocshmem-go/rocshmem/config
            - github.com/rocshmem-go/rocshmem/envvar
            - github.com/rocshmem-go/rocshmem/hip
            - github.com/rocshmem-go/rocshmem/shmem
          deny:
            - {pkg: github.com/rocshmem-go/rocshmem, desc: see the table in docs/architecture.md}
        below-shmem:
          files: ["${config-path}/internal/**", "!$test"]
          deny:
            - {pkg: github.com/rocshmem-go/rocshmem/shmem, desc: see the table in docs/architecture.md}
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
