/* rocshmem-env: allow misread */
setenv("ROCSHMEM_HEAP_SIZE", "8GB", 1);
