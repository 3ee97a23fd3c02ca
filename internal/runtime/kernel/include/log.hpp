// The kernels' side of the synchronization log. RS_LOG_MASK has a bit for each kind
// that is recorded; where it is 0, none of this is in the code.
#ifndef ROCSHMEM_LOG_HPP
#define ROCSHMEM_LOG_HPP
#include <rocshmem/sync.hpp>

#ifndef RS_LOG_MASK
#define RS_LOG_MASK 0
#endif

namespace rs {

#include <rocshmem/kinds.hpp>

struct Event {
  uint64_t time, a, b, c;
  unsigned block, thread, line, source_and_kind;
};

#if RS_LOG_MASK && defined(__HIP_PLATFORM_CPU__)
static thread_local uint64_t syncs;
inline void synced() {
  RS_UNCHECKED;
  syncs += thread_index() == 0;
}
#else
RS_INLINE void synced() {}
#endif

#if RS_LOG_MASK
// Picks one of the lanes of a wavefront that make the same call together.
RS_INLINE bool speaks_for_wave(uint64_t call) {
  unsigned lane = thread_index() % HIPX_WAVE_SIZE;
#if defined(__HIP_PLATFORM_NVIDIA__)
  return lane == __ffs(__match_any_sync(__activemask(), call)) - 1;
#elif defined(__HIP_PLATFORM_AMD__)
  unsigned first = __ffsll((unsigned long long)__ballot(1)) - 1;
  return (call != (uint64_t)__shfl((unsigned long long)call, first)) | (lane == first);
#else
  // Lanes take turns here, so the first to make a call speaks for each other that
  // makes it once before the block's next __syncthreads.
  static thread_local struct { uint64_t call, lanes; } recent[256];
  call += (uint64_t(block_index()) << 32 | (thread_index() - lane)) * 0x9e3779b97f4a7c15 + syncs;
  auto &entry = recent[call * 0x9e3779b97f4a7c15 >> 56];
  bool speaks = entry.call != call || entry.lanes >> lane & 1;
  entry = {call, (speaks ? 0 : entry.lanes) | uint64_t(1) << lane};
  return speaks;
#endif
}

RS_COLD void append(unsigned kind, unsigned line, uint64_t a, uint64_t b, uint64_t c) {
  const Log &log = state().log;
  const uint64_t odd = 0xff51afd7ed558ccd;
  if (!speaks_for_wave((((line * 16ull + kind) * odd + a) * odd + b) * odd + c)) return;
  uint64_t time = hipx_clock_ns() + log.clock_offset, i = atomicAdd(log.count, 1ull);
  if (__builtin_expect(i >= log.capacity, 0)) {
    if (i >= LOG_CLOSED) return;
    uint64_t earliest = log.capacity / 2; // these stay, and the rest is a ring
    i = earliest + (i - earliest) % (log.capacity - earliest);
  }
  Event *e = (Event *)log.events + i;
  *e = Event{time, a, b, c, block_index(), thread_index(), line & 0xfffff, 0};
  poke(&e->source_and_kind, ((unsigned)log.source + (line >> 20)) | kind << 16);
}
#endif

template <unsigned kind, class S = Thread> RS_INLINE void record(unsigned line, uint64_t a = 0, uint64_t b = 0, uint64_t c = 0) {
#if RS_LOG_MASK
  RS_UNCHECKED;
  if (RS_LOG_MASK >> kind & 1 && S::index() == 0) append(kind, line, a, b, c);
#endif
}

} // namespace rs

#if RS_LOG_MASK
// Lets the host set this device's clock against its own.
extern "C" __global__ void rocshmem_read_clock(uint64_t *now) { *now = hipx_clock_ns(); }
#endif
#endif
