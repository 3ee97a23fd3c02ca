services:
  app:
    image: app
    environment: {ROCSHMEM_BACKEND: ro}  # want error mismatch ROCSHMEM_BACKEND
