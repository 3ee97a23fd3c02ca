(export ROCSHMEM_HEAP_SIZE=4294967296; ./configure)  # want note unresolved ROCSHMEM_HEAP_SIZE "reaches ./configure, but not the job at line 2"
./app
