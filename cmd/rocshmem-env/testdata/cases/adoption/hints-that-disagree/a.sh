module load rocm/6.4.1
export ROCSHMEM_SQ_SIZE=4096
./app
# args: check .
