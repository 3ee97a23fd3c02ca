./app; exit; srun --export=ALL,ROCSHMEM_HEAP_SIZE=8GB ./app  # want error misread ROCSHMEM_HEAP_SIZE
