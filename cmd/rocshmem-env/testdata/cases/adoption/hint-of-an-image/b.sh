export ROCSHMEM_SQ_SIZE=4096
export ROCSHMEM_BACKEND=ro  # want note no-effect ROCSHMEM_BACKEND "Dockerfile:1"
./app
