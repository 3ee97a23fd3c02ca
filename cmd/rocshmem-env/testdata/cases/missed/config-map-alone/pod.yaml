kind: ConfigMap
metadata: {name: m}
data: {ROCSHMEM_HEAP_SIZE: '8589934592'}
# want value ROCSHMEM_HEAP_SIZE 8589934592
