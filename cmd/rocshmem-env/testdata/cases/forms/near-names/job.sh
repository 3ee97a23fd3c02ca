# want hides fix:
export ROCSHMEM_HEAP_SIZE_MB=$(./heap)  # want error unknown ROCSHMEM_HEAP_SIZE_MB
export ROCSHMEM_ENABLE_IPC=$1  # want error unknown ROCSHMEM_ENABLE_IPC
export ROCSHMEM_GDA_MERGE_NICS_DISCOVERY=1  # want warning unknown ROCSHMEM_GDA_MERGE_NICS_DISCOVERY
export ROCSHMEM_GDA_NO_MERGE_NICS=1  # want warning unknown ROCSHMEM_GDA_NO_MERGE_NICS
./app
