import ray
ray.init(runtime_env={"env_vars": {"ROCSHMEM_HEAP_SIZE": "4294967296"}})  # want note unresolved ROCSHMEM_HEAP_SIZE
# args: diff --strict a.py b.py
