export ROCSHMEM_HEAP_SIZE=4294967296
mpirun -H a,b -x PATH --mca mca_base_env_list ROCSHMEM_HEAP_SIZE ./app  # want warning suspicious ROCSHMEM_HEAP_SIZE "Open MPI 4 ends a job that has both"
