import os, subprocess
os.environ["ROCSHMEM_HEAP_SIZE"] = "4294967296"  # want note unresolved ROCSHMEM_HEAP_SIZE "at line 4, docker run"
subprocess.run([
    "docker",
    "run",
    "image",
])
