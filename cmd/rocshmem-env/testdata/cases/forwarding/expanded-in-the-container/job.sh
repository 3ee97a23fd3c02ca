export ROCSHMEM_HEAP_SIZE=8589934592  # want warning not-forwarded ROCSHMEM_HEAP_SIZE
docker run --device /dev/kfd image sh -c 'env ROCSHMEM_HEAP_SIZE=$ROCSHMEM_HEAP_SIZE ./app'
