export ROCSHMEM_HEAP_SIZE=8GB
rocshmem-env exec -- bash -c ./app
