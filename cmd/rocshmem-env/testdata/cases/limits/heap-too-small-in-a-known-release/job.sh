# args: check --rocm develop job.sh
export ROCSHMEM_BACKEND=gda
export ROCSHMEM_HEAP_SIZE=16777216  # want error suspicious ROCSHMEM_HEAP_SIZE "16820240 bytes"
export ROCSHMEM_MAX_NUM_TEAMS=1024
srun ./app
