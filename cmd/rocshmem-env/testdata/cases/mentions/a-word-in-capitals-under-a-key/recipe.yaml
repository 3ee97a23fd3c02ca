run:
  nodes: 2
  env_vars:
    ROCSHMEM_DEBUG_LEVEL: DEBUG  # want error invalid ROCSHMEM_DEBUG_LEVEL
    ROCSHMEM_MAX_NUM_TEAMS: "MANY"  # want error invalid ROCSHMEM_MAX_NUM_TEAMS
