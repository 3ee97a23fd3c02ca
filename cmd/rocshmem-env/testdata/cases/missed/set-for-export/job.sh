set ROCSHMEM_HEAP_SIZE=8589934592  # want warning not-forwarded ROCSHMEM_HEAP_SIZE
srun ./app
# want value ROCSHMEM_HEAP_SIZE 1073741824
