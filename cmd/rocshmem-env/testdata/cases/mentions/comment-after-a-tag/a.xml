<job><!-- ROCSHMEM_HEAP_SIZE=8G --></job>
