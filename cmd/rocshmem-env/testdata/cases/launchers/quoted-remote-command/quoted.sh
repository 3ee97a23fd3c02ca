export ROCSHMEM_HEAP_SIZE=4294967296  # want lf: warning not-forwarded ROCSHMEM_HEAP_SIZE "start the remote command with: export ROCSHMEM_HEAP_SIZE=4294967296;"  # want crlf: warning not-forwarded ROCSHMEM_HEAP_SIZE
ssh n1 'cd /w && ./app'
