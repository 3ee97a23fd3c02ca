set_up() { export ROCSHMEM_HEAP_SIZE=8589934592; }  # want note unresolved ROCSHMEM_HEAP_SIZE
srun ./app
