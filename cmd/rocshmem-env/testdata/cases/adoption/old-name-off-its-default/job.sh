export ROCSHMEM_SQ_SIZE=4096  # want warning renamed ROCSHMEM_SQ_SIZE
./app
# args: check --rocm hygon job.sh
