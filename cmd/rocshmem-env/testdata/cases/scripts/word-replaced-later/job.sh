S=8589934592
[ "${A:-0}" = 1 ] && S=auto
[ $S = auto ] && S=8589934592
export ROCSHMEM_HEAP_SIZE=$S
# want value ROCSHMEM_HEAP_SIZE 8589934592
