kind: Pod
spec:
  containers:
  - env:
    - &heap
      name: ROCSHMEM_HEAP_SIZE
      value: 8G  # want error misread ROCSHMEM_HEAP_SIZE
    - <<: *heap
      name: CACHE_SIZE
# want unchanged
