import os, subprocess
os.environ["ROCSHMEM_HEAP_SIZE"] = "4294967296"
subprocess.run(["mpirun", "-x", "ROCSHMEM_HEAP_SIZE", "-H", "a,b", "./app"])
