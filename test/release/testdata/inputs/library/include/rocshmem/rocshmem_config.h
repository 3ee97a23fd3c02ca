#define ROCSHMEM_VERSION "3.2.0"
#define USE_IPC
