export ROCSHMEM_HEAP_SIZE=8G  # want error misread ROCSHMEM_HEAP_SIZE
eval mpirun $(rocshmem-env export --format mpirun) ./first
srun ./app
