export ROCSHMEM_HEAP_SIZE=8589934592
f() { foo && f; ROCSHMEM_HEAP_SIZE=$((ROCSHMEM_HEAP_SIZE + 1)); }  # want note unresolved
f
./app
# want value ROCSHMEM_HEAP_SIZE null
