HEAP = 8GB
export ROCSHMEM_HEAP_SIZE = $(or $(HEAP),1073741824)  # want error misread ROCSHMEM_HEAP_SIZE
run:
	srun app
