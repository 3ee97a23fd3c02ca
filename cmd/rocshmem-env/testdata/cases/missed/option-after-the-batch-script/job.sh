sbatch support/real.sh --export=ALL,ROCSHMEM_HEAP_SIZE=8589934592  # want note unresolved ROCSHMEM_HEAP_SIZE
# want value ROCSHMEM_HEAP_SIZE null
