on: push
jobs:
  a:
    runs-on: x
    steps:
      - run: |
          ROCSHMEM_HEAP_SIZE=4294967296
          echo "ROCSHMEM_HEAP_SIZE=$ROCSHMEM_HEAP_SIZE" >> $GITHUB_ENV
      - run: mpirun -n 2 ./app
# args: show ci.yml
# want value ROCSHMEM_HEAP_SIZE null
