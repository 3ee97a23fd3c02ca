if then  # want note unresolved
export ROCSHMEM_HEAP_SIZE=8GB  # want error misread ROCSHMEM_HEAP_SIZE
