env = os.environ.copy()
env['ROCSHMEM_HEAP_SIZE'] = '8589934592'
launch(env)
# want value ROCSHMEM_HEAP_SIZE null
