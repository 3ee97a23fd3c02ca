export ROCSHMEM_HEAP_SIZE=4294967296  # want note unresolved ROCSHMEM_HEAP_SIZE
ENVS=$(env | grep ^ROCSHMEM_ | tr '\n' ' ')
pdsh -w a,b "cd /w; $ENVS ./app"
