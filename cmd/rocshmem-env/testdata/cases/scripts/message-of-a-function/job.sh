die() { echo "$1" >&2; exit 1; }
foo || die 'try ROCSHMEM_HEAP_SIZE=8GB'
