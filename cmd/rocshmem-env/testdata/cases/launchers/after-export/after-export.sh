export ROCSHMEM_HEAP_SIZE=8G  # want error misread ROCSHMEM_HEAP_SIZE  # want note unresolved ROCSHMEM_HEAP_SIZE
mpirun -H a,b $(rocshmem-env export --format mpirun) ./app
srun ./other
