export ROCSHMEM_SQ_SIZE=1024  # want note renamed ROCSHMEM_SQ_SIZE "nothing is lost"
./app
# args: check --rocm hygon job.sh
