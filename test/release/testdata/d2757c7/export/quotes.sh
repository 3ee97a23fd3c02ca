export ROCSHMEM_BOOTSTRAP_HOSTID='Bob'\''s rack'
