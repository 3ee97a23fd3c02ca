- id: rocshmem-env
  name: rocshmem-env check
  description: Check the ROCSHMEM_* settings in job files. Add --fix to args to mend them.
  entry: rocshmem-env check --force-exclude
  language: golang
  types: [text]
  require_serial: true
