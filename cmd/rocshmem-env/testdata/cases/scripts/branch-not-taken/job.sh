H=8GB
if [ ${BIG:-0} = 1 ]; then export ROCSHMEM_HEAP_SIZE=$H; fi  # want error misread ROCSHMEM_HEAP_SIZE
