export ROCSHMEM_HEAP_SIZE=4294967296
sudo /usr/sbin/sysctl kernel.numa_balancing=0
./app
