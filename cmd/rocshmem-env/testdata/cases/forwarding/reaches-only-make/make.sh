ROCSHMEM_HEAP_SIZE=4294967296 make  # want note unresolved ROCSHMEM_HEAP_SIZE "may not reach the job: it reaches make, but not the job at line 2"
srun ./app
