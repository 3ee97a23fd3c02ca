exprot ROCSHMEM_HEAP_SIZE=8589934592  # want note unresolved ROCSHMEM_HEAP_SIZE
srun ./app
# want value ROCSHMEM_HEAP_SIZE null
