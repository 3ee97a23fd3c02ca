rocshmem-env exec -- bash -c 'export ROCSHMEM_HEAP_SIZE=8GB; ./app'  # want error misread ROCSHMEM_HEAP_SIZE
