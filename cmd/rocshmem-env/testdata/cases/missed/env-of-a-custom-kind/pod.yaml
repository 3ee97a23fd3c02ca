kind: Custom
spec:
  containers:
  - image: a
  env:
  - {name: ROCSHMEM_HEAP_SIZE, value: '8589934592'}  # want note unresolved ROCSHMEM_HEAP_SIZE
# want value ROCSHMEM_HEAP_SIZE null
