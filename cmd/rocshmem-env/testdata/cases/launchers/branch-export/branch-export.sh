export ROCSHMEM_HEAP_SIZE=8G  # want error misread ROCSHMEM_HEAP_SIZE
if [ -f x ]; then eval "$(rocshmem-env export)"; fi
srun ./app
