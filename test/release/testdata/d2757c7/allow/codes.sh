## rocshmem-env: allow unknown, misread,invalid, since all are meant
export ROCSHMEM_HEAP_SIZE=8GB ROCSHMEM_TURBO=1 ROCSHMEM_MAX_NUM_TEAMS=many
