backend=rdma
export ROCSHMEM_BACKEND=$backend  # want error invalid ROCSHMEM_BACKEND "comes from line 1"
./app
