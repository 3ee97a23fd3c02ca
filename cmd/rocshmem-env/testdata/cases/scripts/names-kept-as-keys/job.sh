export ROCSHMEM_HEAP_SIZE=8589934592
declare -A seen
for v in ROCSHMEM_HEAP_SIZE; do seen[$v]=1; echo "${!v}"; done
srun ./app
