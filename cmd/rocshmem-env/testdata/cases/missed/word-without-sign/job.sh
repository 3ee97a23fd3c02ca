export ROCSHMEM_BACKEND ro  # want error invalid ROCSHMEM_BACKEND "in the place of its ="
export ROCSHMEM_HCA_LIST mlx5_0,mlx5_1  # want error invalid ROCSHMEM_HCA_LIST
export ROCSHMEM_DEBUG_LEVEL INFO  # want error invalid ROCSHMEM_DEBUG_LEVEL
export ROCSHMEM_MAX_NUM_TEAMS PATH
export ROCSHMEM_MAX_NUM_CONTEXTS OMPI_MCA_pml
export ROCSHMEM_USE_IB_HCA mlx5_0  # want note unresolved ROCSHMEM_USE_IB_HCA
docker run -e ROCSHMEM_MAX_NUM_TEAMS 123456789abc
mpirun -x ROCSHMEM_HEAP_SIZE 8XB ./app  # want error invalid ROCSHMEM_HEAP_SIZE
