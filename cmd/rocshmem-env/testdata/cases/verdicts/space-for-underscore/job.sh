export ROCSHMEM_HEAP SIZE=4294967296  # want warning suspicious ROCSHMEM_HEAP
./app
