def go():
  subprocess.run(['srun', './app'])
os.environ['ROCSHMEM_HEAP_SIZE'] = '8589934592'
go()
# want value ROCSHMEM_HEAP_SIZE 8589934592
