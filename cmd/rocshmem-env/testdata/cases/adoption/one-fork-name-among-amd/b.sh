export ROCSHMEM_IB_GID_INDEX=3  # want warning no-effect ROCSHMEM_IB_GID_INDEX
./app
