kind: ConfigMap
metadata: {name: m}
data: {ROCSHMEM_HEAP_SIZE: '8589934592'}
---
apiVersion: v1
kind: Pod
spec:
  containers:
  - image: a
    envFrom: [{configMapRef: {name: m}}]
# want value ROCSHMEM_HEAP_SIZE 8589934592
