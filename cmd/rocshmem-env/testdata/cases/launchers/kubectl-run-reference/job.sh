kubectl run w --image=a --env A=8 --env 'ROCSHMEM_MAX_NUM_TEAMS=$(A)' -- ./app  # want note unresolved ROCSHMEM_MAX_NUM_TEAMS
