ROCSHMEM_HEAP_SIZE=8589934592 srun bash $W/rank.sh  # want note unresolved
# want value ROCSHMEM_HEAP_SIZE 8589934592
