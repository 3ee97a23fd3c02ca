export ROCSHMEM_HEAP_SIZE=4294967296  # want warning not-forwarded ROCSHMEM_HEAP_SIZE "add ROCSHMEM_HEAP_SIZE to the list of --export"
srun --export=NCCL_DEBUG=INFO ./app
