import ray
ray.init(runtime_env={"env_vars": {"ROCSHMEM_HEAP_SIZE": "2147483648"}})  # want note unresolved ROCSHMEM_HEAP_SIZE
