export ROCSHMEM_HEAP_SIZE=8589934592
unset "$1"  # want note unresolved
./app
# want value ROCSHMEM_HEAP_SIZE null
