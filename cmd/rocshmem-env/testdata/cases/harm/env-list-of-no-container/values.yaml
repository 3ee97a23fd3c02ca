env:
- name: ROCSHMEM_HEAP_SIZE
  value: 8Gi  # want error misread ROCSHMEM_HEAP_SIZE
# want unchanged
