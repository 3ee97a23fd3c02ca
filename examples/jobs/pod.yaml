apiVersion: v1
kind: Pod
metadata: {name: trainer}
spec:
  containers:
    - name: worker
      image: registry.example/trainer:1
      env:
        - name: ROCSHMEM_HEAP_SIZE
          value: 8Gi
