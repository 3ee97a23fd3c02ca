// A stand-in for libamdhip64. Its GPUs' memory is the host's, kernels are loaded
// but not run, and each call that matters is a line in the file FAKE_HIP_CALLS.
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { OK, INVALID = 1, NO_MEMORY = 2, NO_DEVICE = 100, BAD_HANDLE = 400, MOST = 4096 };

static __thread int current = -1;
static int fine_grain, calls = -1;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct block { void *at; size_t size; int fd, device; } blocks[MOST];
struct stream { int device; };
typedef union { struct { int pid, fd, device; size_t size; } is; char bytes[64]; } handle;

static const char *setting(const char *name, const char *otherwise) { return getenv(name) ? getenv(name) : otherwise; }
static int gpus(void) { return atoi(setting("FAKE_HIP_GPUS", "1")); }
static const char *arch(void) { return setting("FAKE_HIP_ARCH", "gfx942:sramecc+:xnack-"); }

// Records a call, and fails it if FAKE_HIP_FAIL has its name.
static int record(const char *name, const char *format, ...) {
  char line[512];
  int n = snprintf(line, sizeof line, "%s gpu=%d ", name, current);
  va_list args;
  va_start(args, format);
  n += vsnprintf(line + n, sizeof line - n, format, args);
  va_end(args);
  line[n] = '\n';
  if (write(calls, line, n + 1) < 0) return INVALID;
  return strstr(setting("FAKE_HIP_FAIL", ""), name) ? INVALID : OK;
}
#define RECORD(...) if (record(__func__, __VA_ARGS__)) return INVALID

const char *hipGetErrorName(int code) { return code == NO_DEVICE ? "hipErrorNoDevice" : code == INVALID ? "hipErrorInvalidValue" : "hipErrorUnknown"; }
const char *hipGetErrorString(int code) { return "the stand-in refused"; }

int hipInit(unsigned flags) {
  calls = open(setting("FAKE_HIP_CALLS", "/dev/null"), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
  fine_grain = strcmp(setting("HSA_FORCE_FINE_GRAIN_PCIE", ""), "1") == 0; // there is no xGMI
  RECORD("queues=%s blit=%s", setting("GPU_MAX_HW_QUEUES", "4"), setting("GPU_FORCE_BLIT_COPY_SIZE", "16"));
  return gpus() ? OK : NO_DEVICE;
}

int hipGetDeviceCount(int *count) { return *count = gpus(), OK; }
int hipDeviceGet(int *device, int ordinal) { return *device = ordinal, ordinal < gpus() ? OK : INVALID; }
int hipDeviceGetName(char *name, int size, int device) { return snprintf(name, size, "Fake Instinct"), OK; }
int hipDeviceGetPCIBusId(char *id, int size, int device) { return snprintf(id, size, "0000:%02X:00.0", device * 0x20 + 3), OK; }
int hipDeviceTotalMem(size_t *bytes, int device) { return *bytes = (size_t)192 << 30, OK; }
int hipGetDevicePropertiesR0000(char *properties, int device) { return strcpy(properties + 396, arch()), OK; }
int hipSetDevice(int device) { return current = device, device < gpus() ? OK : INVALID; }

int hipDeviceGetAttribute(int *value, int attribute, int device) {
  switch (attribute) {
  case 63: return *value = 304, OK;
  case 87: return *value = strncmp(arch(), "gfx9", 4) ? 32 : 64, OK;
  case 10016: return *value = fine_grain, OK;
  case 10017: return *value = 100000, OK;
  }
  return INVALID;
}

static int add_block(void **at, size_t size, int fd) {
  int result = NO_MEMORY;
  if ((*at = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)) == MAP_FAILED) return close(fd), result;
  pthread_mutex_lock(&lock);
  for (int i = 0; i < MOST && result; i++)
    if (!blocks[i].at) blocks[i] = (struct block){*at, size, fd, current}, result = OK;
  pthread_mutex_unlock(&lock);
  return result;
}

static struct block find_block(void *at, int remove) {
  struct block found = {0};
  pthread_mutex_lock(&lock);
  for (int i = 0; i < MOST; i++) {
    if (blocks[i].at != at) continue;
    found = blocks[i];
    if (remove) blocks[i].at = NULL;
  }
  pthread_mutex_unlock(&lock);
  return found;
}

static int drop_block(void *at) {
  struct block b = find_block(at, 1);
  return b.at && !munmap(b.at, b.size) && !close(b.fd) ? OK : INVALID;
}

int hipExtMallocWithFlags(void **at, size_t size, unsigned flags) {
  RECORD("flags=%u bytes=%zu", flags, size);
  int fd = memfd_create("fake gpu", MFD_CLOEXEC);
  return ftruncate(fd, size) ? NO_MEMORY : add_block(at, size, fd);
}
int hipFree(void *at) { RECORD(""); return drop_block(at); }
int hipHostMalloc(void **at, size_t size, unsigned flags) { RECORD(""); return (*at = malloc(size)) ? OK : NO_MEMORY; }
int hipHostFree(void *at) { RECORD(""); return free(at), OK; }
int hipHostRegister(void *at, size_t size, unsigned flags) { RECORD("bytes=%zu", size); return OK; }
int hipHostUnregister(void *at) { RECORD(""); return OK; }
int hipHostGetDevicePointer(void **at, void *host, unsigned flags) { return *at = host, OK; }
int hipDeviceEnablePeerAccess(int peer, unsigned flags) { RECORD("peer=%d", peer); return peer == current ? INVALID : OK; }

int hipIpcGetMemHandle(handle *h, void *at) {
  struct block b = find_block(at, 0);
  *h = (handle){.is = {getpid(), b.fd, b.device, b.size}};
  return b.at ? OK : INVALID;
}

int hipIpcOpenMemHandle(void **at, handle h, unsigned flags) {
  RECORD("peer=%d", h.is.device);
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/fd/%d", h.is.pid, h.is.fd);
  return h.is.pid == getpid() ? INVALID : add_block(at, h.is.size, open(path, O_RDWR | O_CLOEXEC));
}
int hipIpcCloseMemHandle(void *at) { RECORD(""); return drop_block(at); }

int hipStreamCreateWithFlags(struct stream **s, unsigned flags) {
  RECORD("flags=%u", flags);
  *s = malloc(sizeof **s);
  return (*s)->device = current, OK;
}
int hipStreamDestroy(struct stream *s) { RECORD(""); return free(s), OK; }

// Work must name a stream, and one of the thread's own GPU.
int hipStreamQuery(struct stream *s) { return s && s->device == current ? OK : BAD_HANDLE; }
int hipStreamSynchronize(struct stream *s) { return hipStreamQuery(s); }
int hipMemcpyHtoDAsync(void *to, void *from, size_t n, struct stream *s) { return memcpy(to, from, n), hipStreamQuery(s); }
int hipMemcpyDtoHAsync(void *to, void *from, size_t n, struct stream *s) { return memcpy(to, from, n), hipStreamQuery(s); }
int hipMemcpyDtoDAsync(void *to, void *from, size_t n, struct stream *s) { return memcpy(to, from, n), hipStreamQuery(s); }
int hipMemsetD8Async(void *to, unsigned char byte, size_t n, struct stream *s) { return memset(to, byte, n), hipStreamQuery(s); }

enum { GLOBAL_BYTES = 1 << 16, EM_AMDGPU = 224 };

// A module is the room for its variables, which all share it.
int hipModuleLoadData(void **module, const unsigned char *image) {
  RECORD("");
  *module = calloc(1, GLOBAL_BYTES);
  return memcmp(image, "\177ELF", 4) || image[18] != EM_AMDGPU ? INVALID : OK;
}
int hipModuleUnload(void *module) { RECORD(""); return free(module), OK; }
int hipModuleGetFunction(void **function, void *module, const char *name) { return *function = strdup(name), OK; }
int hipModuleGetGlobal(void **at, size_t *size, void *module, const char *name) { return *at = module, *size = GLOBAL_BYTES, OK; }

int hipModuleLaunchKernel(const char *function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                          unsigned shared, struct stream *s, void **arguments, void **extra) {
  RECORD("%s grid=%u block=%u shared=%u", function, gx * gy * gz, bx * by * bz, shared);
  return hipStreamQuery(s);
}
