export ROCSHMEM_HEAP_SIZE=4294967296
./first
unset ROCSHMEM_HEAP_SIZE
srun ./second
