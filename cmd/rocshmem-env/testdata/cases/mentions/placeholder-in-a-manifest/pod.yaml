containers:
- env:
  - {name: ROCSHMEM_HEAP_SIZE, value: __HEAP__}  # want note unresolved ROCSHMEM_HEAP_SIZE
# want value ROCSHMEM_HEAP_SIZE null
