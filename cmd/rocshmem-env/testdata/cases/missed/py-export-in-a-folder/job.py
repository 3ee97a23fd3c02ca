import os
os.system("export ROCSHMEM_HEAP_SIZE=8589934592")  # want warning not-forwarded ROCSHMEM_HEAP_SIZE
os.system("mpirun ./app")
# args: check .
