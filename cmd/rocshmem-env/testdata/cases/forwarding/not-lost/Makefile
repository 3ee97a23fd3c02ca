export ROCSHMEM_HEAP_SIZE ?= 4294967296
run:
	srun ./app
# args: check .
