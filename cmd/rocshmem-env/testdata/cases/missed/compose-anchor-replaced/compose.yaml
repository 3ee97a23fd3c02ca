x-a: &a {environment: {ROCSHMEM_HEAP_SIZE: '8589934592'}}  # want note unresolved ROCSHMEM_HEAP_SIZE
services:
  a: {<<: *a, environment: {A: b}}
# want value ROCSHMEM_HEAP_SIZE null
