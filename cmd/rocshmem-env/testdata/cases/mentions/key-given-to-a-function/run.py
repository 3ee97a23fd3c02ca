def put(name, key):
    env[name] = config[key]


put("ROCSHMEM_HEAP_SIZE", "heap_size")  # want note unresolved ROCSHMEM_HEAP_SIZE "if this becomes a setting"
put("ROCSHMEM_MAX_NUM_CONTEXTS", "8k")  # want note unresolved ROCSHMEM_MAX_NUM_CONTEXTS "if this becomes a setting"
put_env("ROCSHMEM_MAX_NUM_TEAMS", "8k")  # want error invalid ROCSHMEM_MAX_NUM_TEAMS
