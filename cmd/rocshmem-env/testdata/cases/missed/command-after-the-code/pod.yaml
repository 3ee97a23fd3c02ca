kind: Pod
spec:
  containers:
    - name: broken
      command: [bash, -c]
      args:
        - export ROCSHMEM_HEAP_SIZE=8589934592
        - python train.py  # want warning suspicious "-c runs only"
    - name: sound
      command: [bash, -c, 'export ROCSHMEM_HEAP_SIZE=8589934592; exec $0', python train.py]
