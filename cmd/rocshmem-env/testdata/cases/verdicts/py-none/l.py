import os, subprocess
def run(heap=None):
    env = os.environ.copy()
    if heap is not None:
        env["ROCSHMEM_HEAP_SIZE"] = str(heap)  # want note unresolved ROCSHMEM_HEAP_SIZE
    subprocess.run(["app"], env=env)
run(1<<33)
