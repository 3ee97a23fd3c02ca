export ROC_SHMEM_HEAP_SIZE=4294967296  # want warning renamed ROC_SHMEM_HEAP_SIZE "passed on too, as the old one is at line 2"
mpirun -H a,b -x ROC_SHMEM_HEAP_SIZE ./app
