export ROCSHMEM_BACKEND=gda
export ROCSHMEM_HEAP_SIZE=16777216  # want warning suspicious ROCSHMEM_HEAP_SIZE "1024 teams"
export ROCSHMEM_MAX_NUM_TEAMS=1024
srun ./app
