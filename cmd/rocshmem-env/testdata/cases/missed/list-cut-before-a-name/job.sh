export A=1 ROCSHMEM_HCA_LIST=mlx5_0, NIC1  # want warning suspicious ROCSHMEM_HCA_LIST
srun ./app
