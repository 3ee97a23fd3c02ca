FROM scratch
ENV A=1 \
# rocshmem-env: allow misread
    ROCSHMEM_HEAP_SIZE=8GB
