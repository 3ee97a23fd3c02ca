flags() { echo -x ROCSHMEM_HEAP_SIZE=8GB; }  # want note unresolved ROCSHMEM_HEAP_SIZE
