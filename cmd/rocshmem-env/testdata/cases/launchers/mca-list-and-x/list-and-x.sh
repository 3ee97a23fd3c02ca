export ROCSHMEM_HEAP_SIZE=4294967296
OMPI_MCA_mca_base_env_list=FOO mpirun -H a,b -x ROCSHMEM_HEAP_SIZE ./app  # want warning suspicious ROCSHMEM_HEAP_SIZE "Open MPI 4 ends a job that has both"
