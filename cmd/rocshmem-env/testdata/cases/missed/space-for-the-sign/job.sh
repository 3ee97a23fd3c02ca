export ROCSHMEM_HEAP_SIZE 8589934592  # want error invalid ROCSHMEM_HEAP_SIZE
mpirun -x ROCSHMEM_MAX_NUM_TEAMS 8 ./app  # want error invalid ROCSHMEM_MAX_NUM_TEAMS
