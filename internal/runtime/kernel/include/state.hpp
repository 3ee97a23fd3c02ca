// What the host tells kernels, and how they wait and report. Package kernel has
// the same structures in Go.
#ifndef ROCSHMEM_STATE_HPP
#define ROCSHMEM_STATE_HPP

#define RS_INLINE __device__ __forceinline__
#define RS_COLD static __device__ __noinline__ __attribute__((unused))

// A team is a strided set of PEs, with a slot of flags for its barriers.
struct rocshmem_team_t {
  int slot, start, stride, size;
};

// A context numbers PEs as its team does. Id 0 is the default context, and a size
// of 0 stands for the world.
struct rocshmem_ctx_t {
  int id, start, stride, size;
};

// RS_NETWORK is 1 in a job where some PE is not mapped. Elsewhere the queue costs nothing.
#ifndef RS_NETWORK
#define RS_NETWORK 0
#endif

namespace rs {

enum Kind { MISSING_PE = 1, MISSING_BLOCKS, UNMET_WAIT, BAD_PE, BAD_RANGE, BAD_ALIGNMENT, BAD_CONTEXT, BAD_TEAM, BAD_OPERATOR, UNFINISHED, BAD_IDENTITY };

struct Report {
  unsigned kind, line, block, thread, expired, detail;
  uint64_t a, b, c;
};

enum { MAX_REPORTS = 16, LINE_KEYS = 256, FIRST_HEAPS = 8 };

// A key for each PE, then LINE_KEYS more, follow it in memory.
struct Record {
  unsigned failed, count, grid_arrived, grid_round;
  Report reports[MAX_REPORTS];
};

struct Queue {
  void *slots;
  uint64_t depth;
  unsigned long long *tickets; // a lock for each buffer follows it
  volatile uint64_t *done;
  char *buffers;
  uint64_t buffer_count;
};

struct Log {
  void *events;
  unsigned long long *count;
  uint64_t capacity, source, clock_offset, mask;
};

struct State {
  int pe, size, max_teams, max_contexts;
  int one_gpu, unused; // one_gpu: every heap of the job is in this GPU's memory
  uint64_t timeout;
  char *heap;
  uint64_t heap_size, flags, row;
  char *const *heaps;
  Record *record;
  unsigned *contexts;
  volatile unsigned *status;
  char *first_heaps[FIRST_HEAPS]; // saves a load from global memory
  Queue queue;
  Log log;
};

} // namespace rs

extern "C" {
__constant__ rs::State rocshmem_state;
}

namespace rs {

RS_INLINE const State &state() { return rocshmem_state; }

// Call is the context and source line of a user's call.
struct Call {
  rocshmem_ctx_t ctx;
  unsigned line;
};

RS_INLINE Call world(unsigned line) { return Call{{0, 0, 1, 0}, line}; }

RS_INLINE unsigned thread_index() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }
RS_INLINE unsigned block_threads() { return blockDim.x * blockDim.y * blockDim.z; }
RS_INLINE unsigned block_index() { return blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z); }

template <class T> RS_INLINE T peek(const T *p) { return *(const volatile T *)p; }
template <class T> RS_INLINE void poke(T *p, T value) { *(volatile T *)p = value; }

// Orders this thread's accesses, as far as any PE can see.
RS_INLINE void fence() {
#ifdef __HIP_PLATFORM_NVIDIA__
  if (state().one_gpu) asm volatile("fence.acq_rel.gpu;" ::: "memory");
  else asm volatile("fence.acq_rel.sys;" ::: "memory");
#else
  __threadfence_system();
#endif
}

// A load that later accesses cannot pass. On NVIDIA it is far cheaper than a fence.
template <class T> RS_INLINE T acquire(const T *p) {
#ifdef __HIP_PLATFORM_NVIDIA__
  if constexpr (sizeof(T) >= 4) {
    union {
      unsigned narrow;
      uint64_t wide;
      T value;
    } word;
    if (sizeof(T) == 4 && state().one_gpu) asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(word.narrow) : "l"(p) : "memory");
    else if (sizeof(T) == 4) asm volatile("ld.acquire.sys.b32 %0, [%1];" : "=r"(word.narrow) : "l"(p) : "memory");
    else if (state().one_gpu) asm volatile("ld.acquire.gpu.b64 %0, [%1];" : "=l"(word.wide) : "l"(p) : "memory");
    else asm volatile("ld.acquire.sys.b64 %0, [%1];" : "=l"(word.wide) : "l"(p) : "memory");
    return word.value;
  } else {
    T value = peek(p);
    return fence(), value;
  }
#else
  T value;
  __atomic_load(p, &value, __ATOMIC_ACQUIRE);
  return value;
#endif
}

// Reports whether this is the first report of its kind and line, or about its PE.
RS_INLINE bool first_report(unsigned kind, unsigned line, uint64_t pe) {
  unsigned *keys = (unsigned *)(state().record + 1);
  if (kind == MISSING_PE) return atomicExch(keys + pe, 1u) == 0;
  unsigned key = line * 16 + kind;
  for (unsigned i = 0; i < LINE_KEYS; i++) {
    unsigned old = atomicCAS(keys + state().size + (line + i) % LINE_KEYS, 0u, key);
    if (old == 0 || old == key) return old == 0;
  }
  return false;
}

RS_COLD void report(unsigned kind, unsigned line, bool expired, uint64_t a, uint64_t b, uint64_t c, unsigned detail = 0) {
  Record *record = state().record;
  if (!first_report(kind, line, a)) return;
  unsigned i = atomicAdd(&record->count, 1u);
  if (i < MAX_REPORTS) record->reports[i] = Report{kind, line, block_index(), thread_index(), expired, detail, a, b, c};
  __threadfence_system();
  poke(&record->failed, 1u);
  state().status[1] = 1;
}

// Reports a bad argument, and ends the thread before it can do harm.
RS_INLINE void refuse(unsigned kind, unsigned line, uint64_t a = 0, uint64_t b = 0, uint64_t c = 0) {
  report(kind, line, false, a, b, c);
  hipx_exit();
}

RS_INLINE bool failed() { return peek(&state().record->failed) != 0; }

// Spin bounds a wait. It seldom reads the clock or the host's memory: both are slow.
struct Spin {
  uint64_t start = 0;
  unsigned rounds = 0;
  bool expired = false;

  // Returns false when the wait must end.
  RS_INLINE bool pause(uint64_t grace = 0) {
#ifdef __HIP_PLATFORM_CPU__
    hipx_yield();
#else
    if (++rounds % 256) return true;
    hipx_yield();
#endif
    uint64_t now = hipx_clock_ns();
    if (!start) start = now;
    expired = now > start + grace && now - start - grace > state().timeout;
    return !expired && !failed() && !state().status[0];
  }
};

// A scope is the threads that make a call together.
struct Thread {
  static RS_INLINE unsigned index() { return 0; }
  static RS_INLINE unsigned count() { return 1; }
  static RS_INLINE void sync() {}
  static RS_INLINE bool any(bool b) { return b; }
};

struct Wave {
  static RS_INLINE unsigned index() { return thread_index() % HIPX_WAVE_SIZE; }
  static RS_INLINE unsigned count() {
    unsigned left = block_threads() - (thread_index() - index());
    return left < HIPX_WAVE_SIZE ? left : HIPX_WAVE_SIZE;
  }
  static RS_INLINE void sync() { __syncwarp(); }
  static RS_INLINE bool any(bool b) { return sync(), __any(b); }
};

struct Group {
  static RS_INLINE unsigned index() { return thread_index(); }
  static RS_INLINE unsigned count() { return block_threads(); }
  static RS_INLINE void sync() { __syncthreads(); }
  static RS_INLINE bool any(bool b) { return __syncthreads_or(b); }
};

} // namespace rs
#endif
