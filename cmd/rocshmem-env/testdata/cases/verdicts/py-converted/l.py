import os, subprocess
h = os.environ.get("HEAP", "8G")
if h.endswith("G"):
    h = str(int(h[:-1]) << 30)
os.environ["ROCSHMEM_HEAP_SIZE"] = h  # want note unresolved ROCSHMEM_HEAP_SIZE
subprocess.run(["app"])
