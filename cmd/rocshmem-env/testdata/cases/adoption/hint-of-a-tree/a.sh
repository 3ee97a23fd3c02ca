module load rocm/6.4.1
export ROCSHMEM_HEAP_SIZE=4294967296
./app
# args: check .
