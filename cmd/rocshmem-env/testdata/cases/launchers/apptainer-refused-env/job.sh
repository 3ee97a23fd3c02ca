apptainer exec --env ROCSHMEM_BACKEND=gda,ROCSHMEM_HCA_LIST=mlx5_0,mlx5_1 a.sif ./app  # want error invalid ROCSHMEM_HCA_LIST "APPTAINERENV_"
apptainer exec --env ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME==eth0,eth1 a.sif ./app  # want error invalid ROCSHMEM_BOOTSTRAP_SOCKET_IFNAME
apptainer exec --env ROCSHMEM_HCA_LIST=mlx5_0,mlx5_1 --env ROCSHMEM_BACKEND=gda,ROCSHMEM_MAX_NUM_TEAMS=8 a.sif ./app
export ROCSHMEM_MAX_NUM_TEAMS=8
apptainer exec -e --env ROCSHMEM_MAX_NUM_TEAMS a.sif ./app  # want error invalid ROCSHMEM_MAX_NUM_TEAMS
