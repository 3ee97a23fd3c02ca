kind: Pod
spec:
  containers:
  - env:
    - name: ROCSHMEM_HEAP_SIZE
      value: 8G  # want error misread ROCSHMEM_HEAP_SIZE
status:
  phase: Failed
# want unchanged
