import ray
ray.init(runtime_env={"env_vars": {"ROCSHMEM_HEAP_SIZE": "4294967296"}})
# want value ROCSHMEM_HEAP_SIZE null
