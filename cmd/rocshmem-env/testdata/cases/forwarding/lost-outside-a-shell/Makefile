ROCSHMEM_HEAP_SIZE ?= 4294967296  # want note unresolved ROCSHMEM_HEAP_SIZE "may not reach the job: make exports"
run:
	srun ./app
