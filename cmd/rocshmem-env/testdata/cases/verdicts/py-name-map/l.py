import os
TO_NV = {"ROCSHMEM_HEAP_SIZE": "NVSHMEM_SYMMETRIC_SIZE"}  # want note unresolved ROCSHMEM_HEAP_SIZE
print(TO_NV)
