H=8GB
cat >job <<E
export ROCSHMEM_HEAP_SIZE=$H  # want error misread ROCSHMEM_HEAP_SIZE
E
