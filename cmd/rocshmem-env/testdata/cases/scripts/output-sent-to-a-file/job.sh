exec >job
echo export ROCSHMEM_HEAP_SIZE=8GB  # want error misread ROCSHMEM_HEAP_SIZE
