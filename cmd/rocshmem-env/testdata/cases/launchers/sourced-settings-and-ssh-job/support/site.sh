export ROCSHMEM_HEAP_SIZE=4294967296  # want warning not-forwarded ROCSHMEM_HEAP_SIZE
