export ROCSHMEM_HEAP_SIZE=8589934592 srun app  # want warning suspicious ROCSHMEM_HEAP_SIZE "no command among them runs"
export ROCSHMEM_HCA_LIST=mlx5_{0..3};  # want warning suspicious ROCSHMEM_HCA_LIST "keeps only the last"
export ROCSHMEM_BACKEND=ro PATH HOME  # want note unresolved
srun ./app
