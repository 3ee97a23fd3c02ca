export ROCSHMEM_IB_GID_INDEX=three  # want error invalid ROCSHMEM_IB_GID_INDEX
export ROCSHMEM_DISABLE_HDP_FLUSH=maybe  # want warning invalid ROCSHMEM_DISABLE_HDP_FLUSH "inferred"
export ROCSHMEM_GDR_DISABLE_XDP=1
./app
# args: check --rocm hygon job.sh
