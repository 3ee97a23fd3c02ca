# These are about the variables, or hold mistakes on purpose.
exclude: ["*.go", testdata, /examples/jobs, /README.md, /CONTRIBUTING.md, /docs/findings.md, /docs/checking.md, /docs/command.md, /docs/job-files.md,
  /docs/releases.md, /internal/release/table_messages.txt]
