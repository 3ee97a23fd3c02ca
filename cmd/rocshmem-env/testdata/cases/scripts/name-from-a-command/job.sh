export ROCSHMEM_HEAP_SIZE=8589934592  # want note unresolved ROCSHMEM_HEAP_SIZE
docker run -e "$(name)" img  # want note unresolved
# want value ROCSHMEM_HEAP_SIZE null
