// Scopes, and synchronization that a thread does not get past once another of its
// block has stopped: the data that the other waited for never came.
#ifndef ROCSHMEM_SYNC_HPP
#define ROCSHMEM_SYNC_HPP
#include <rocshmem/state.hpp>

namespace rs {

// The CPU platform takes a line, by which it finds threads that wait in different places.
// Our own lines are negative, since they would mean nothing to the user.
RS_INLINE void sync_block(int line = -__builtin_LINE()) {
  RS_UNCHECKED;
#if defined(__HIP_PLATFORM_NVIDIA__)
  bool suspect = __syncthreads_count(1) != block_threads();
#elif defined(__HIP_PLATFORM_AMD__)
  __syncthreads();
  bool suspect = __hip_atomic_load(&stopped_here, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
#else
  __syncthreads(line < 0 ? line : line & 0xfffff);
  bool suspect = true;
#endif
  if (suspect && failed()) stop();
}

// Follows one of the synchronizations that take a vote, and passes its result on.
RS_INLINE int after_vote(int result, int line) { return sync_block(line), result; }

struct WaveSync {
  int line;
  RS_INLINE void operator()(unsigned long long lanes = ~0ull) const {
    RS_UNCHECKED;
#if defined(__HIP_PLATFORM_NVIDIA__)
    __syncwarp(lanes);
    if ((unsigned)lanes & ~__activemask() && failed()) stop();
#elif defined(__HIP_PLATFORM_AMD__)
    __syncwarp(); // the lanes of a wavefront stop together
#else
    __syncwarp(lanes, line);
    if (failed()) stop();
#endif
  }
};

// A scope is the threads that make a call together.
struct Thread {
  static RS_INLINE unsigned index() { return 0; }
  static RS_INLINE unsigned count() { return 1; }
  static RS_INLINE void sync() {}
};

struct Wave {
  static RS_INLINE unsigned index() { return thread_index() % HIPX_WAVE_SIZE; }
  static RS_INLINE unsigned count() {
    unsigned left = block_threads() - (thread_index() - index());
    return left < HIPX_WAVE_SIZE ? left : HIPX_WAVE_SIZE;
  }
  static RS_INLINE void sync() { WaveSync{RS_WAVE_LINE}(~0ull >> (64 - count())); }
};

struct Group {
  static RS_INLINE unsigned index() { return thread_index(); }
  static RS_INLINE unsigned count() { return block_threads(); }
  static RS_INLINE void sync() { sync_block(); }
};

} // namespace rs
#endif
