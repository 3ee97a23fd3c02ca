ROCSHMEM_HCA_LIST='$NIC' srun ./app  # want warning suspicious ROCSHMEM_HCA_LIST
ROCSHMEM_HCA_LIST=mlx5_0，mlx5_1 srun ./app  # want warning suspicious ROCSHMEM_HCA_LIST "=mlx5_0,mlx5_1"
ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME=“eth0” srun ./app  # want warning suspicious ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME "=eth0"
ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME='$IF' srun ./app  # want warning suspicious ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME
