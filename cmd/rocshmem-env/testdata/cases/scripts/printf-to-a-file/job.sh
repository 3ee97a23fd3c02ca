printf 'export ROCSHMEM_HEAP_SIZE=%s\n' 8GB >job  # want error misread ROCSHMEM_HEAP_SIZE
