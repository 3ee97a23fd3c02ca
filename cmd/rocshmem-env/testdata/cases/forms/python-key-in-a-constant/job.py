import os

KEY = "ROCSHMEM_HEAP_SIZE"
os.environ[KEY] = "8GB"  # want error misread ROCSHMEM_HEAP_SIZE "write 8589934592 in place of 8GB"
os.environ["ROCSHMEM_MAX_NUM_TEAMS"] = str(-1)  # want error invalid ROCSHMEM_MAX_NUM_TEAMS "must not be negative"
os.environ["ROCSHMEM_MAX_NUM_CONTEXTS"] = str(-2**2 + 36)
