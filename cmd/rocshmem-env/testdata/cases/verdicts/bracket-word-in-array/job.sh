export ROCSHMEM_HEAP_SIZE=4294967296  # want warning not-forwarded ROCSHMEM_HEAP_SIZE
opts=( --pattern [0]*2+[1]*6 )
mpirun -H a,b -np 2 ./app "${opts[@]}"
