test:
  env:
    ROCSHMEM_HEAP_SIZE: "4294967296"
  steps:
    - run: docker run -e ROCSHMEM_HEAP_SIZE image ./app
