set_up() { export ROCSHMEM_HEAP_SIZE=8589934592; }
"$@"
srun ./app
