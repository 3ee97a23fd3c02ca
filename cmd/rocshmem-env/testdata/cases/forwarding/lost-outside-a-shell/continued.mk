export ROCSHMEM_HEAP_SIZE=4294967296  # want warning not-forwarded ROCSHMEM_HEAP_SIZE
run:
	mpiexec -np 16 \
	  --hostfile hosts ./app
	echo -e "$(DONE)"
