export ROCSHMEM_HEAP_SIZE=4294967296
source "$LAUNCHER"  # want note unresolved "the sourced file"
