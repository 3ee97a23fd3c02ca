export ROCSHMEM_BACKEND=gda
export ROCSHMEM_HEAP_SIZE=$(./heap)  # want note unresolved ROCSHMEM_HEAP_SIZE
export ROCSHMEM_MAX_NUM_TEAMS=70000
srun ./app
