export ROCSHMEM_HEAP_SIZE=8G  # want note unresolved ROCSHMEM_HEAP_SIZE
eval "docker run $(rocshmem-env export --format docker) image ./app"
