ssh n1 bash -c "export ROCSHMEM_HEAP_SIZE=4294967296; ./app"  # want error invalid ROCSHMEM_HEAP_SIZE "remove one level of quotes"
