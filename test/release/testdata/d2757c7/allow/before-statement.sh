# rocshmem-env: allow misread
mpirun \
  -x ROCSHMEM_HEAP_SIZE=8GB \
  ./app
