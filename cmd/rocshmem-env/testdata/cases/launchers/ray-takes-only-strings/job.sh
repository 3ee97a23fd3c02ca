ray job submit --runtime-env-json '{"env_vars": {"ROCSHMEM_MAX_NUM_TEAMS": 8}}' -- python a.py  # want error invalid ROCSHMEM_MAX_NUM_TEAMS "TypeError"
ray job submit --runtime-env support/env.yaml -- python a.py
