export ROCSHMEM_HEAP_SIZE=$(nproc)G  # want error misread ROCSHMEM_HEAP_SIZE  # want note unresolved ROCSHMEM_HEAP_SIZE
# want value ROCSHMEM_HEAP_SIZE null
