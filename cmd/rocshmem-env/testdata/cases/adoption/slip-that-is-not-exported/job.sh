ROCSHMEM_HEAPSIZE=4294967296  # want error unknown ROCSHMEM_HEAPSIZE "so export it"
./app
