export ROCSHMEM_HEAP_SIZE=4294967296  # want warning not-forwarded ROCSHMEM_HEAP_SIZE "add ROCSHMEM_HEAP_SIZE to mca_base_env_list"
mpirun --mca mca_base_env_list FOO -H a,b ./app
