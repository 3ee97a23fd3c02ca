HEAP ?= 8GB
run:
	ROCSHMEM_HEAP_SIZE=$(HEAP) srun ./app  # want error misread ROCSHMEM_HEAP_SIZE
