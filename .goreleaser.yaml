# `goreleaser release --snapshot --clean` builds everything into dist/, and publishes nothing.
version: 2
project_name: rocshmem-go

before:
  hooks: [packaging/extras.sh .build/extras]

snapshot:
  # A commit with a tag has that version. Any other sorts after the last tag, and before the next.
  # GoReleaser knows no commit in a repository that has no remote.
  version_template: >-
    {{ if eq .ShortCommit "none" }}0.0.0-dev.{{ .Timestamp }}
    {{- else if eq .Summary .Tag }}{{ .Version }}
    {{- else }}{{ incpatch .Version }}-dev.{{ .CommitTimestamp }}.g{{ .ShortCommit }}{{ end }}

builds:
  - &program
    id: rocshmem-env
    binary: rocshmem-env
    main: ./cmd/rocshmem-env
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/rocshmem-go/rocshmem/internal/version.packaged=v{{ .Version }}"]
  - <<: *program
    id: rocshmem-run
    binary: rocshmem-run
    main: ./cmd/rocshmem-run
    targets: [linux_amd64, linux_arm64]

archives:
  - allow_different_binary_count: true
    wrap_in_directory: true
    format_overrides: [{goos: windows, formats: [zip]}]
    files:
      - README.md
      - CHANGELOG.md
      - CONTRIBUTING.md
      - docs/*.md
      - {src: .build/extras/completions/*, dst: completions}
      - {src: .build/extras/man/*, dst: man}

nfpms:
  - formats: [deb, rpm]
    maintainer: The rocshmem-go project
    section: utils
    description: |-
      Print and check the settings of rocSHMEM jobs, and find races in their kernels
      rocshmem-env prints the effective ROCSHMEM_* settings, and checks them in job files
      and logs. rocshmem-run runs a HIP kernel on the CPU, and finds its races.
    overrides:
      deb: {dependencies: [libc6], suggests: [g++]}
      rpm: {dependencies: [glibc], suggests: [gcc-c++]}
    contents:
      - {src: .build/extras/man/*, dst: /usr/share/man/man1/}
      - {src: .build/extras/completions/rocshmem-env.bash, dst: /usr/share/bash-completion/completions/rocshmem-env}
      - {src: .build/extras/completions/rocshmem-env.fish, dst: /usr/share/fish/vendor_completions.d/rocshmem-env.fish}
      - {src: .build/extras/completions/rocshmem-env.zsh, dst: /usr/share/zsh/vendor-completions/_rocshmem-env, packager: deb}
      - {src: .build/extras/completions/rocshmem-env.zsh, dst: /usr/share/zsh/site-functions/_rocshmem-env, packager: rpm}
      - {src: README.md, dst: /usr/share/doc/rocshmem-go/README.md}
      - {src: CHANGELOG.md, dst: /usr/share/doc/rocshmem-go/CHANGELOG.md}
      - {src: docs/*.md, dst: /usr/share/doc/rocshmem-go/docs/}

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  disable: true
