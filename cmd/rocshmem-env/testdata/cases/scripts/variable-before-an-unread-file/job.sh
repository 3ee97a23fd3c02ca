H=8589934592
source site.sh  # want note unresolved
export ROCSHMEM_HEAP_SIZE=$H
./app
# want value ROCSHMEM_HEAP_SIZE null
