export ROCSHMEM_HEAP_SIZE = "8589934592"
export ROCSHMEM_USE_IB_HCA = mlx5_0  # the first
export ROCSHMEM_BACKEND = gda  # by the NIC
ROCSHMEM_MAX_NUM_TEAMS = 8
run:
	mpirun -x ROCSHMEM_MAX_NUM_TEAMS ./app
