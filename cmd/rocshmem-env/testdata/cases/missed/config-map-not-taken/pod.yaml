kind: ConfigMap
metadata: {name: m}
data: {ROCSHMEM_HEAP_SIZE: '8589934592'}  # want note unresolved ROCSHMEM_HEAP_SIZE
---
apiVersion: v1
kind: Pod
spec:
  containers:
  - image: a
# want value ROCSHMEM_HEAP_SIZE 1073741824
