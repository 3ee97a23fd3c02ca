import os
os.environ["ROCSHMEM_HEAP_SIZE"] = "8G"  # want error misread ROCSHMEM_HEAP_SIZE
class Settings(BaseSettings):
    rocshmem_heap_size: str
# want unchanged
