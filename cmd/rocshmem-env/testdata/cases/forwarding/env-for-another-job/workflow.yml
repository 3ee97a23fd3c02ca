env:
  ROCSHMEM_HEAP_SIZE: "4294967296"
jobs:
  build:
    steps:
      - run: docker run --rm builder make
  test:
    steps:
      - run: ./app
