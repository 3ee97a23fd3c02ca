export ROCSHMEM_HEAP_SIZE=4294967296  # want note unresolved ROCSHMEM_HEAP_SIZE
ssh n1 "$(declare -p ROCSHMEM_HEAP_SIZE); ./app"
# args: check .
