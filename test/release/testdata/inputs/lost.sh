export ROCSHMEM_HEAP_SIZE=4294967296
srun --export=NONE ./app
