# args: show job.sh
export ROCSHMEM_HEAP_SIZE=4294967296
srun ./prepare
export ROCSHMEM_HEAP_SIZE=8589934592
./app
# want value ROCSHMEM_HEAP_SIZE 8589934592
