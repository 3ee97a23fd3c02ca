env = os.environ.copy()
env['ROCSHMEM_HEAP_SIZE'] = '8589934592'  # want note unresolved ROCSHMEM_HEAP_SIZE
subprocess.run(['srun', './app'])
# want value ROCSHMEM_HEAP_SIZE null
