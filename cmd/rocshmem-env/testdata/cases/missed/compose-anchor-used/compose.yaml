x-env: &e {ROCSHMEM_HEAP_SIZE: '8589934592'}
services:
  a:
    environment: *e
# want value ROCSHMEM_HEAP_SIZE 8589934592
