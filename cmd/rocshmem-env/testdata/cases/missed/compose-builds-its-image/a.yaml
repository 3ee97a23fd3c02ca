# args: diff a.yaml b.yaml
services:
  app:
    build: support  # want note unresolved ROCSHMEM_HEAP_SIZE "Dockerfile"  # want note unresolved ROCSHMEM_HEAP_SIZE "not compared"
