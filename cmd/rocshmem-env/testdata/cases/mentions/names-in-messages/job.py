log.warning("ROCSHMEM_HEAP_SIZE is not set")
# want value ROCSHMEM_HEAP_SIZE null
