test:
  env:
    ROCSHMEM_HEAP_SIZE: "4294967296"  # want warning not-forwarded ROCSHMEM_HEAP_SIZE "does not reach the job: at line 5, docker run"
  steps:
    - run: docker run image ./app
