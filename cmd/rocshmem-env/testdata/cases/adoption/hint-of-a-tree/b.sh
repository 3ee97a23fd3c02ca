export ROCSHMEM_SQ_SIZE=4096
export ROCSHMEM_BACKEND=ro  # want warning no-effect ROCSHMEM_BACKEND "a.sh:1 has rocm/6.4.1"
./app
