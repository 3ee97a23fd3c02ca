c='ROCSHMEM_HEAP_SIZE=8GB ./app'  # want error misread ROCSHMEM_HEAP_SIZE
echo "$c"
ssh h "go <a> && $c"  # want note unresolved
