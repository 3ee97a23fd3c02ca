export ROCSHMEM_HEAP_SIZE=8589934592 GB  # want note unresolved
srun ./app
# want value ROCSHMEM_HEAP_SIZE 8589934592
