export ROCSHMEM_HCA_LIST=mlx5_0 mlx5_1  # want warning suspicious ROCSHMEM_HCA_LIST
srun ./app
