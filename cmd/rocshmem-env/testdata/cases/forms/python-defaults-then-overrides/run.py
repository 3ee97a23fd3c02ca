import subprocess

env = {"ROCSHMEM_HEAP_SIZE": "8GB"}  # want error misread ROCSHMEM_HEAP_SIZE # want note unresolved ROCSHMEM_HEAP_SIZE
env.update(overrides)
subprocess.run(command, env=env)
