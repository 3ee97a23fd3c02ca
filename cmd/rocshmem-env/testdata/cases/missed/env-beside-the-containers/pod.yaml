apiVersion: v1
kind: Pod
spec:
  containers:
  - image: a
  env:
  - {name: ROCSHMEM_HEAP_SIZE, value: '8589934592'}  # want warning not-forwarded ROCSHMEM_HEAP_SIZE
# want value ROCSHMEM_HEAP_SIZE 1073741824
