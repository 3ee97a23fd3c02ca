subprocess.run(['srun', './app'])
os.environ['ROCSHMEM_HEAP_SIZE'] = '8589934592'
subprocess.run(['srun', './app'])
# want value ROCSHMEM_HEAP_SIZE 8589934592
