services:
  app: {image: app, environment: {ROCSHMEM_HEAP_SIZE: "8589934592"}}
  db: {image: postgres}
# want value ROCSHMEM_HEAP_SIZE 8589934592
