export ROCSHMEM_HEAP_SIZE=8589934592
eval "$(foo)"  # want note unresolved
./app
# want value ROCSHMEM_HEAP_SIZE null
