x-a: &a {environment: {ROCSHMEM_HEAP_SIZE: '4294967296'}}
services:
  a: {<<: *a, environment: {ROCSHMEM_HEAP_SIZE: '8589934592'}}
# want value ROCSHMEM_HEAP_SIZE 8589934592
