S=8589934592
[ "${BIG:-0}" = 1 ] && S=8GB
T=$S
export ROCSHMEM_HEAP_SIZE=$T  # want error misread ROCSHMEM_HEAP_SIZE
./app
