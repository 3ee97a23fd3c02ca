S=${S:-}
if [ -z "$S" ]; then exit 1; fi
export ROCSHMEM_HEAP_SIZE=$S  # want note unresolved ROCSHMEM_HEAP_SIZE
./app
# want value ROCSHMEM_HEAP_SIZE null
