export ROCSHMEM_HEAP_SIZE=8GB # rocshmem-env: allow misread
