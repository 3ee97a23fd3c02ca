setenv("ROCSHMEM_HEAP_SIZE", "8GB", 1); // rocshmem-env: allow misread
