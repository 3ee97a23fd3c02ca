declare -A m=([a.b]=8589934592)
k=a.b
export ROCSHMEM_HEAP_SIZE=${m[$k]}
# want value ROCSHMEM_HEAP_SIZE 8589934592
