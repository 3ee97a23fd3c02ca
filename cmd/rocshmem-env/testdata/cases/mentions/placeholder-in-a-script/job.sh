export ROCSHMEM_HEAP_SIZE=__HEAP__  # want note unresolved ROCSHMEM_HEAP_SIZE
export ROCSHMEM_BACKEND=@BACKEND@  # want note unresolved ROCSHMEM_BACKEND
srun ./app
# want value ROCSHMEM_HEAP_SIZE null
