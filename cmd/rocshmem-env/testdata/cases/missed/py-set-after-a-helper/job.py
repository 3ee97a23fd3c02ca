os.system('hostname')
os.environ['ROCSHMEM_HEAP_SIZE'] = '8589934592'
# want value ROCSHMEM_HEAP_SIZE 8589934592
