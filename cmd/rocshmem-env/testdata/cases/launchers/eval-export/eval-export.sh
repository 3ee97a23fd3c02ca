export ROCSHMEM_HEAP_SIZE=8G
eval "$(rocshmem-env export)"
srun ./app
