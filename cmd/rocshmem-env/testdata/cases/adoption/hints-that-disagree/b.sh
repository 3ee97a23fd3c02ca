export ROCSHMEM_SQ_SIZE=4096  # want warning renamed ROCSHMEM_SQ_SIZE "newest"
./app
