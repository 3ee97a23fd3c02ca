export APPTAINERENV_ROCSHMEM_HEAP_SIZE=8G  # want error misread ROCSHMEM_HEAP_SIZE
rocshmem-env exec -- apptainer exec image.sif ./app
