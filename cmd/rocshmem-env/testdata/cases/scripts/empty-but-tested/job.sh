S=
[ -n "$S" ] && export ROCSHMEM_HEAP_SIZE=$S  # want note unresolved ROCSHMEM_HEAP_SIZE
./app
# want value ROCSHMEM_HEAP_SIZE 1073741824
