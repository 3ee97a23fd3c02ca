env = os.environ.copy()
env['ROCSHMEM_HEAP_SIZE'] = '8589934592'  # want note unresolved ROCSHMEM_HEAP_SIZE
train()
# want value ROCSHMEM_HEAP_SIZE null
