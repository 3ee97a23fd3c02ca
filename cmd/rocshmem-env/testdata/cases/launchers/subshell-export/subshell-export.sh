export ROCSHMEM_HEAP_SIZE=8G  # want error misread ROCSHMEM_HEAP_SIZE
(eval "$(rocshmem-env export)")
srun ./app
