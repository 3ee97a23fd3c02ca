export ROCSHMEM_HEAP_SIZE=4294967296  # want note unresolved ROCSHMEM_HEAP_SIZE "may not reach the job: at line 3, ssh"
python prepare.py
ssh n1 ./app
