export ROCSHMEM_HEAP_SIZE=$(printf %dGB 8)  # want error misread ROCSHMEM_HEAP_SIZE
# want value ROCSHMEM_HEAP_SIZE 8589934592
