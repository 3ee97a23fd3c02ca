mpirun \
  -x ROCSHMEM_HEAP_SIZE=8GB \
  ./app # rocshmem-env: allow misread
