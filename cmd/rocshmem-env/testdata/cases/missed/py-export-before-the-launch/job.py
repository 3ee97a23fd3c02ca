os.system('export ROCSHMEM_HEAP_SIZE=8589934592; srun ./app')
# want value ROCSHMEM_HEAP_SIZE 8589934592
