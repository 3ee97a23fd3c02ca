export ROCSHMEM_HCA_LIST = mlx5_0 # the first
run:
	srun ./app
