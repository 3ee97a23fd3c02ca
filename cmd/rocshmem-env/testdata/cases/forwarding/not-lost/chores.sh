export ROCSHMEM_HEAP_SIZE=4294967296
ssh n1 ./clean
srun ./app
