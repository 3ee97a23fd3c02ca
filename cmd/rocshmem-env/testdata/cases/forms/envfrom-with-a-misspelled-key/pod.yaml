apiVersion: v1
kind: Pod
spec:
  containers:
  - image: app
    envFrom:
    - configMapref: {name: c}  # want note unresolved "the source of this envFrom"
    env:
    - {name: ROCSHMEM_HEAP_SIZE, value: "8589934592"}
