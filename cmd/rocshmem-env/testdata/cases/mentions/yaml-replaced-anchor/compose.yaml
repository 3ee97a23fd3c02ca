x-env: &env
  ROCSHMEM_HEAP_SIZE: "1073741824"
services:
  app:
    environment:
      <<: *env
      ROCSHMEM_HEAP_SIZE: "8589934592"
# want value ROCSHMEM_HEAP_SIZE 8589934592
