# Built as team/app:app_ubuntu22.04_rocm6.3.4-patch, with /opt/rocm-6.3.4 and rocm/6.3.4
FROM team/rocm-6.3.4-patch:rocm6.3.4-numa
ENV ROCSHMEM_HEAP_SIZE=4294967296
