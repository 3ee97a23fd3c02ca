export ROCSHMEM_HCA_LIST=(mlx5_0 mlx5_1)  # want error invalid ROCSHMEM_HCA_LIST
srun ./app
