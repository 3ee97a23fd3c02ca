env:
  HEAP: 8GB
jobs:
  t:
    steps:
      - run: |
          export ROCSHMEM_HEAP_SIZE=${HEAP:-1073741824}  # want error misread ROCSHMEM_HEAP_SIZE
          ./app
