-include $(DEPS)
run: ROCSHMEM_HEAP_SIZE = 4294967296  # want note unresolved ROCSHMEM_HEAP_SIZE "make exports"
run:
	srun ./app
