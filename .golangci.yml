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
            - github.com/rocshmem-go/rocshmem/internal/text/layout
            - github.com/rocshmem-go/rocshmem/internal/text/lazy
            - github.com/rocshmem-go/rocshmem/internal/text/nearest
            - github.com/rocshmem-go/rocshmem/internal/text/quote
            - github.com/rocshmem-go/rocshmem/internal/text/secret
        release:
          files: ["${config-path}/internal/release/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/caarlos0/env/v11
            - github.com/rocshmem-go/rocshmem/envvar
        config:
          files: ["${config-path}/config/**", "!$test"]
          list-mode: strict
          allow:
            - $gostd
            - github.com/caarlos0/env/v11
            - github.com/rocshmem-go/rocshmem/envvar
            - github.com/rocshmem-go/rocshmem/internal/release
            - github.com/rocshmem-go/rocshmem/internal/text/layout
            - github.com/rocshmem-go/rocshmem/internal/text/lazy
            - github.com/rocshmem-go/rocshmem/internal/text/nearest
            - github.com/rocshmem-go/rocshmem/internal/text/quote
            - github.com/rocshmem-go/rocshmem/internal/text/secret
        text:
          files: ["${config-path}/internal/text/**", "${config-path}/internal/cleanup/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/rocshmem-go/rocshmem/internal/text/lazy
            - github.com/rocshmem-go/rocshmem/internal/text/quote
          deny: &module
            - {pkg: github.com/rocshmem-go/rocshmem, desc: see the table in docs/architecture.md}
        host:
          files: ["${config-path}/internal/host/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/rocshmem-go/rocshmem/config
            - github.com/rocshmem-go/rocshmem/envvar
            - github.com/rocshmem-go/rocshmem/internal/text
          deny: *module
        native:
          files: ["${config-path}/internal/native/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/rocshmem-go/rocshmem/internal/cleanup
            - github.com/rocshmem-go/rocshmem/internal/host
            - github.com/rocshmem-go/rocshmem/internal/native
            - github.com/rocshmem-go/rocshmem/internal/text
          deny: *module
        hip:
          files: ["${config-path}/hip/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/rocshmem-go/rocshmem/internal/cleanup
            - github.com/rocshmem-go/rocshmem/internal/native
            - github.com/rocshmem-go/rocshmem/internal/text
          deny: *module
        bootstrap:
          files: ["${config-path}/bootstrap/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/rocshmem-go/rocshmem/config
            - github.com/rocshmem-go/rocshmem/envvar
            - github.com/rocshmem-go/rocshmem/internal/cleanup
            - github.com/rocshmem-go/rocshmem/internal/host
            - github.com/rocshmem-go/rocshmem/internal/native
            - github.com/rocshmem-go/rocshmem/internal/runtime/relay
            - github.com/rocshmem-go/rocshmem/internal/text
          deny: *module
        runtime:
          files: ["${config-path}/internal/runtime/**", "${config-path}/backends/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/rocshmem-go/rocshmem/bootstrap
            - github.com/rocshmem-go/rocshmem/config
            - github.com/rocshmem-go/rocshmem/envvar
            - github.com/rocshmem-go/rocshmem/hip
            - github.com/rocshmem-go/rocshmem/internal/cleanup
            - github.com/rocshmem-go/rocshmem/internal/host
            - github.com/rocshmem-go/rocshmem/internal/native
            - github.com/rocshmem-go/rocshmem/internal/runtime
            - github.com/rocshmem-go/rocshmem/internal/text
          deny: *module
        shmem:
          files: ["${config-path}/shmem/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/rocshmem-go/rocshmem/backends
            - github.com/rocshmem-go/rocshmem/bootstrap
            - github.com/rocshmem-go/rocshmem/config
            - github.com/rocshmem-go/rocshmem/envvar
            - github.com/rocshmem-go/rocshmem/hip
            - github.com/rocshmem-go/rocshmem/internal/cleanup
            - github.com/rocshmem-go/rocshmem/internal/host
            - github.com/rocshmem-go/rocshmem/internal/native
            - github.com/rocshmem-go/rocshmem/internal/runtime
            - github.com/rocshmem-go/rocshmem/internal/text
          deny: *module
        checker:
          files: ["${config-path}/internal/checker/**", "${config-path}/check/**", "!${config-path}/internal/checker/doctor/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/rocshmem-go/rocshmem/config
            - github.com/rocshmem-go/rocshmem/envvar
            - github.com/rocshmem-go/rocshmem/internal/checker
            - github.com/rocshmem-go/rocshmem/internal/release
            - github.com/rocshmem-go/rocshmem/internal/text
            - github.com/rocshmem-go/rocshmem/internal/host
          deny: *module
        readers:
          files:
            - "${config-path}/internal/checker/catalog/**"
            - "${config-path}/internal/checker/fact/**"
            - "${config-path}/internal/checker/language/**"
            - "${config-path}/internal/checker/reader/**"
            - "${config-path}/internal/checker/scan/**"
            - "${config-path}/internal/checker/value/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/rocshmem-go/rocshmem/envvar
            - github.com/rocshmem-go/rocshmem/internal/checker/catalog
            - github.com/rocshmem-go/rocshmem/internal/checker/fact
            - github.com/rocshmem-go/rocshmem/internal/checker/language
            - github.com/rocshmem-go/rocshmem/internal/checker/reader
            - github.com/rocshmem-go/rocshmem/internal/checker/scan
            - github.com/rocshmem-go/rocshmem/internal/checker/value
            - github.com/rocshmem-go/rocshmem/internal/text
          deny:
            - {pkg: github.com/rocshmem-go/rocshmem, desc: "a reader gives only facts, about any catalog"}
        general-rules:
          files:
            - "${config-path}/internal/checker/diff/**"
            - "${config-path}/internal/checker/finding/**"
            - "${config-path}/internal/checker/place/**"
            - "${config-path}/internal/checker/rules/**"
            - "${config-path}/internal/checker/words/**"
            - "!$test"
          list-mode: lax
          allow:
            - github.com/rocshmem-go/rocshmem/envvar
            - github.com/rocshmem-go/rocshmem/internal/checker/catalog
            - github.com/rocshmem-go/rocshmem/internal/checker/diff
            - github.com/rocshmem-go/rocshmem/internal/checker/fact
            - github.com/rocshmem-go/rocshmem/internal/checker/finding
            - github.com/rocshmem-go/rocshmem/internal/checker/language
            - github.com/rocshmem-go/rocshmem/internal/checker/place
            - github.com/rocshmem-go/rocshmem/internal/checker/reader
            - github.com/rocshmem-go/rocshmem/internal/checker/rules
            - github.com/rocshmem-go/rocshmem/internal/checker/scan
            - github.com/rocshmem-go/rocshmem/internal/checker/value
            - github.com/rocshmem-go/rocshmem/internal/checker/words
            - github.com/rocshmem-go/rocshmem/internal/text
          deny:
            - {pkg: github.com/rocshmem-go/rocshmem, desc: a general rule knows only the catalog}
        doctor:
          files: ["${config-path}/internal/checker/doctor/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/rocshmem-go/rocshmem/backends
            - github.com/rocshmem-go/rocshmem/hip
            - github.com/rocshmem-go/rocshmem/internal/host
            - github.com/rocshmem-go/rocshmem/internal/native
            - github.com/rocshmem-go/rocshmem/internal/runtime/backend
            - github.com/rocshmem-go/rocshmem/internal/runtime/pinned
            - github.com/rocshmem-go/rocshmem/config
            - github.com/rocshmem-go/rocshmem/envvar
            - github.com/rocshmem-go/rocshmem/internal/checker
            - github.com/rocshmem-go/rocshmem/internal/release
            - github.com/rocshmem-go/rocshmem/internal/text
          deny: *module
        command:
          files: ["${config-path}/cmd/**", "!${config-path}/cmd/rocshmem-run/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/rocshmem-go/rocshmem/check
            - github.com/rocshmem-go/rocshmem/config
            - github.com/rocshmem-go/rocshmem/envvar
            - github.com/rocshmem-go/rocshmem/internal/checker
            - github.com/rocshmem-go/rocshmem/internal/release
            - github.com/rocshmem-go/rocshmem/internal/text
            - github.com/rocshmem-go/rocshmem/internal/version
          deny: *module
        run:
          files: ["${config-path}/cmd/rocshmem-run/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/rocshmem-go/rocshmem/config
            - github.com/rocshmem-go/rocshmem/hip
            - github.com/rocshmem-go/rocshmem/internal/text
            - github.com/rocshmem-go/rocshmem/internal/version
            - github.com/rocshmem-go/rocshmem/shmem
          deny: *module
        examples:
          files: ["${config-path}/examples/**", "!$test"]
          list-mode: lax
          allow:
            - github.com/rocshmem-go/rocshmem/backends
            - github.com/rocshmem-go/rocshmem/bootstrap
            - github.com/rocshmem-go/rocshmem/check
            - github.com/rocshmem-go/rocshmem/config
            - github.com/rocshmem-go/rocshmem/envvar
            - github.com/rocshmem-go/rocshmem/hip
            - github.com/rocshmem-go/rocshmem/shmem
          deny: *module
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
