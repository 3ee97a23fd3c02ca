import os

def put(key, value):
    os.environ["ROCSHMEM_" + key] = value  # want note unresolved

put("HEAP_SIZE", "8GB")
