export ROCSHMEM_HEAP_SIZE=4294967296
export OMPI_MCA_mca_base_env_list='ROCSHMEM_HEAP_SIZE;X'
mpirun -H a,b ./app
