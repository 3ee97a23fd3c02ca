import os, subprocess
os.environ["ROCSHMEM_HEAP_SIZE"] = "8589934592"  # want note unresolved ROCSHMEM_HEAP_SIZE
subprocess.run(["./app"], env={"RANK": "0"})
