services:
  a:
    build: {args: {ROCSHMEM_HEAP_SIZE: '8589934592'}}
# want value ROCSHMEM_HEAP_SIZE 1073741824
