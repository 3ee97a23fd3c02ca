export ROCSHMEM_HEAP_SIZE=8589934592  # want note unresolved ROCSHMEM_HEAP_SIZE
docker run --rm builder make
mpirun -np 2 ./app
