// Stands for libamd_smi.so: two sockets, of which the second holds two GPUs.
#include <stdint.h>
#include <string.h>

enum { OK, INVALID, NOT_SUPPORTED };

struct bdf { uint64_t function : 3, device : 5, bus : 8, domain : 48; };
static struct bdf gpus[] = {{0, 0, 0x05, 0}, {0, 0, 0xe5, 0}, {7, 0x1f, 0xe5, 0x10002}};
static int started;

int amdsmi_init(uint64_t flags) { return flags == 2 && !started++ ? INIT_STATUS : INVALID; }
int amdsmi_shut_down(void) { return started = 0; }

static int list(struct bdf *first, uint32_t n, uint32_t *count, void **into) {
  if (!started || (into && *count < n)) return INVALID;
  *count = n;
  for (uint32_t i = 0; into && i < n; i++) into[i] = first + i;
  return OK;
}

int amdsmi_get_socket_handles(uint32_t *count, void **into) { return list(gpus, 2, count, into); }

int amdsmi_get_processor_handles(struct bdf *socket, uint32_t *count, void **into) {
  return list(socket, socket == gpus ? 1 : 2, count, into);
}

int amdsmi_get_gpu_device_bdf(struct bdf *gpu, struct bdf *bdf) {
  *bdf = *gpu;
  return OK;
}

int amdsmi_get_gpu_asic_info(struct bdf *gpu, char *info) {
  if (gpu->function) return NOT_SUPPORTED;
  memset(info, 0xff, 896); // the size in ROCm 7
  strcpy(info, "AMD Instinct MI300X");
  return OK;
}

int amdsmi_get_gpu_memory_total(struct bdf *gpu, int type, uint64_t *total) {
  if (gpu->function || type != 0) return NOT_SUPPORTED;
  *total = UINT64_C(192) << 30;
  return OK;
}

int amdsmi_get_gpu_memory_usage(struct bdf *gpu, int type, uint64_t *used) {
  if (gpu != gpus || type != 0) return NOT_SUPPORTED;
  *used = UINT64_C(150) << 30;
  return OK;
}

static int mode(struct bdf *gpu, const char *name, char *into, uint32_t size) {
  if (gpu != gpus) return NOT_SUPPORTED;
  if (size <= strlen(name)) return INVALID;
  strcpy(into, name);
  return OK;
}

int amdsmi_get_gpu_compute_partition(struct bdf *gpu, char *into, uint32_t size) { return mode(gpu, "SPX", into, size); }
int amdsmi_get_gpu_memory_partition(struct bdf *gpu, char *into, uint32_t size) { return mode(gpu, "NPS1", into, size); }
