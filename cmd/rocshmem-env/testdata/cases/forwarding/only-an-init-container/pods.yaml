kind: Pod
spec:
  initContainers:
    - name: fetch
      env: [{name: ROCSHMEM_HEAP_SIZE, value: "8589934592"}]  # want note unresolved ROCSHMEM_HEAP_SIZE "init container"
  containers:
    - name: train
---
kind: Pod
spec:
  initContainers:
    - name: preflight
      env: [{name: ROCSHMEM_DEBUG_LEVEL, value: INFO}]
  containers:
    - name: train
      env: [{name: ROCSHMEM_BACKEND, value: ro}]
