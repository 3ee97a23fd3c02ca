export ROCSHMEM_HEAP_SIZE=8589934592 $EMPTY  # want note unresolved
srun ./app
# want value ROCSHMEM_HEAP_SIZE null
