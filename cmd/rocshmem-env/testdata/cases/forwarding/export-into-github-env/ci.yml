jobs:
  test:
    steps:
      - run: |
          echo "export ROCSHMEM_HEAP_SIZE=8589934592" >> "$GITHUB_ENV"  # want warning no-effect ROCSHMEM_HEAP_SIZE
          echo "ROCSHMEM_BACKEND=ro" >> "$GITHUB_ENV"
      - run: mpirun ./app
