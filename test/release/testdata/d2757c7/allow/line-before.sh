# rocshmem-env: allow suspicious because this test wants the allocation to fail
# Another comment may stand between.
export ROCSHMEM_HEAP_SIZE=4096
