"""Start this with docker run image python usage.py."""
import os
os.environ["ROCSHMEM_HEAP_SIZE"] = "4294967296"
