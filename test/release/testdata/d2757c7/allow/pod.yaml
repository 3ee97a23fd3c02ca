apiVersion: v1
kind: Pod
spec:
  containers:
  - name: app
    env:
    # rocshmem-env: allow misread
    - name: ROCSHMEM_HEAP_SIZE
      value: 8GB
