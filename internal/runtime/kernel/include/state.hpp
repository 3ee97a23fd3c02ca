// What the host tells kernels, and how they wait and report. Package kernel has
// the same structures in Go.
#ifndef ROCSHMEM_STATE_HPP
#define ROCSHMEM_STATE_HPP
#include <rocshmem/desk.hpp>

#ifdef __HIP_PLATFORM_CPU__
#define RS_INLINE inline // to force it would gain nothing there, and take far longer to compile
#else
#define RS_INLINE __device__ __forceinline__
#endif
#define RS_COLD static __device__ __noinline__ __attribute__((unused))

// Starts a function whose own loads, stores and fences the sanitizer must not take for the user's.
#ifdef HIPX_SANITIZE
#define RS_UNCHECKED hipx_san_unchecked rs_unchecked
#define RS_WAVE_LINE 0x7fffffff // the latest line goes last, so a _wave call waits for all lanes that can come
#else
#define RS_UNCHECKED
#define RS_WAVE_LINE __LINE__
#endif

namespace rocshmem {

// A team is a strided set of PEs, with a slot of flags for its barriers. In rocSHMEM it
// is a pointer, so the invalid team is also spelled nullptr.
struct rocshmem_team_t {
  int slot, start, stride, size;

  rocshmem_team_t() = default;
  __host__ __device__ constexpr rocshmem_team_t(int slot, int start, int stride, int size) : slot(slot), start(start), stride(stride), size(size) {}
  __host__ __device__ constexpr rocshmem_team_t(decltype(nullptr)) : slot(0), start(0), stride(0), size(0) {}
  RS_INLINE explicit operator bool() const;
};

// A context numbers PEs as its team does. Id 0 is the default context, and a size
// of 0 stands for the world.
struct rocshmem_ctx_t {
  int id, start, stride, size;
};

} // namespace rocshmem

using namespace rocshmem; // its names also work with no namespace

#ifndef RS_HEADER_SITES
#define RS_HEADER_SITES
#define RS_HEADER_NAMES
#endif

// RS_NETWORK is 1 in a job where some PE is not mapped. Elsewhere the queue costs nothing.
#ifndef RS_NETWORK
#define RS_NETWORK 0
#endif

namespace rs {

#include <rocshmem/reports.hpp>

struct Report {
  unsigned kind, block, thread, expired;
  uint64_t site, a, b, c, d;
};

enum { MAX_REPORTS = 16, LINE_KEYS = 256, FIRST_HEAPS = 8 };

struct Record {
  unsigned failed, count, grid_arrived, grid_round;
  Report reports[MAX_REPORTS];
  unsigned keys[LINE_KEYS]; // of the kinds and lines that were reported
};

struct Queue {
  void *slots; // a mark for each follows them
  uint64_t depth;
  unsigned long long *tickets; // a lock for each buffer follows it
  volatile uint64_t *taken, *finished; // finished has a word for each context
  char *buffers;
  uint64_t buffer_count;
};

struct Log {
  void *events;
  unsigned long long *count; // the count at the first failure follows it
  uint64_t capacity, source, clock_offset, mask;
};

struct State {
  int pe, size, max_teams, max_contexts;
  int one_gpu, unused; // one_gpu: every heap of the job is in this GPU's memory
  uint64_t timeout;
  uint64_t site; // of line 0 of this program, as package site numbers them
  char *heap;
  uint64_t heap_size, teams, team_bytes; // teams is the offset of the first team's memory
  uint64_t scratch, scratch_bytes; // the part of a team's memory that collectives work in
  char *const *heaps;
  Record *record;
  unsigned *contexts;
  volatile unsigned *status;
  char *first_heaps[FIRST_HEAPS]; // saves a load from global memory
  Queue queue;
  Log log;
  Desk desk;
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

RS_INLINE bool failed() { return peek(&state().record->failed) != 0; }

#ifdef __HIP_PLATFORM_AMD__
// A copy of failed() that the rest of a block can read from its cache. The Record
// is uncached there.
static __device__ unsigned stopped_here;
#endif

enum : uint64_t { LOG_CLOSED = uint64_t(1) << 62 };

RS_COLD void mark_failed() {
  unsigned long long *count = state().log.count;
  if (!failed() && atomicExch(&state().record->failed, 1u) == 0 && count) count[1] = atomicAdd(count, (unsigned long long)LOG_CLOSED);
#ifdef __HIP_PLATFORM_AMD__
  __hip_atomic_store(&stopped_here, 1u, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
#endif
  __threadfence();
}

// Ends a thread that cannot go on. The rest of its block ends at their next
// synchronization, and later kernels at their start.
RS_INLINE void stop() {
  mark_failed();
  hipx_exit();
}

#ifdef __HIP_PLATFORM_CPU__
// Ends a thread that still spins in a loop of its own after the job has failed. Our
// own waits get time to say what they awaited.
static void leave_own_loop() {
  RS_UNCHECKED;
  static thread_local uint64_t noticed;
  if (!failed() && !state().status[0]) return;
  if (!noticed) noticed = hipx_clock_ns();
  if (hipx_clock_ns() - noticed > 500000000) stop();
}
#endif

// The host puts a call of this at the start of each kernel. The load may come from
// a cache, since those are emptied between kernels.
RS_INLINE void enter() {
  RS_UNCHECKED;
#ifdef __HIP_PLATFORM_CPU__
  if (!hipx_on_polling) hipx_on_polling = leave_own_loop;
#endif
  if (state().record->failed) hipx_exit();
}

// Reports whether this is the first report of its kind and line.
RS_INLINE bool first_report(unsigned kind, unsigned line) {
  unsigned key = line * 32 + kind;
  for (unsigned i = 0; i < LINE_KEYS; i++) {
    unsigned old = atomicCAS(state().record->keys + (line + i) % LINE_KEYS, 0u, key);
    if (old == 0 || old == key) return old == 0;
  }
  return false;
}

// A line's upper 12 bits are 0, or else count from 1 among the user's headers.
RS_INLINE uint64_t site_of(unsigned line) {
  constexpr uint64_t headers[] = {0, RS_HEADER_SITES};
  return (line >> 20 && sizeof headers > 8 ? headers[line >> 20] : state().site) | (line & 0xfffff);
}

RS_COLD void report(unsigned kind, unsigned line, bool expired, uint64_t a, uint64_t b, uint64_t c, uint64_t d = 0) {
  Record *record = state().record;
  if (!first_report(kind, line)) return mark_failed();
  unsigned i = atomicAdd(&record->count, 1u);
  if (i < MAX_REPORTS) record->reports[i] = Report{kind, block_index(), thread_index(), expired, site_of(line), a, b, c, d};
  mark_failed();
  __threadfence_system();
  state().status[1] = 1;
}

// Reports a bad argument, and ends the thread before it can do harm. It makes one
// call, since a second keeps the compiler from unrolling the loops around it.
RS_INLINE void refuse(unsigned kind, unsigned line, uint64_t a = 0, uint64_t b = 0, uint64_t c = 0) {
  report(kind, line, false, a, b, c);
  hipx_exit();
}

// Does the host's errand, if there is one that no other thread has claimed.
RS_COLD void serve_host() {
  Desk desk = state().desk;
  unsigned long long number = desk.errand ? desk.errand->number : 0;
  if (!number || !claim(desk, number)) return;
  __threadfence_system();
  answer(desk, *desk.errand, number);
}

// Spin bounds a wait. It seldom reads the clock or the host's memory: both are slow.
struct Spin {
  uint64_t start = 0;
  unsigned rounds = 0;
  bool expired = false;

  // Returns false when the wait must end. One that cannot be for the host need not serve it.
  template <bool serves = true> RS_INLINE bool pause(uint64_t grace = 0) {
#ifdef __HIP_PLATFORM_CPU__
    if (!start) hipx_begin_wait();
    hipx_yield();
#else
    if (++rounds % 256) return true;
    hipx_yield();
    if (serves && !RS_NETWORK) serve_host();
#endif
    uint64_t now = hipx_clock_ns();
    if (!start) start = now;
    expired = now > start + grace && now - start - grace > state().timeout;
    return !expired && !failed() && !state().status[0];
  }
};

} // namespace rs
#endif
