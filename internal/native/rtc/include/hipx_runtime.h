// What a kernel on the CPU asks of the runtime.
#pragma once

struct uint3 {
  unsigned x, y, z;
};

struct hipx_place {
  uint3 thread, block, block_dim, grid_dim;
  unsigned lane;
  unsigned polls;        // since the block's thread last yielded for that reason
  char *static_shared, *dynamic_shared;
};

// The Go side reads this as an array of words.
struct hipx_kernel {
  void (*call)(const char* packed_arguments);
  unsigned long count;
  const unsigned long* sizes;
};

// Is told what the threads of a launch do. Each call comes from the worker that runs the block.
struct hipx_observer {
  virtual void start_worker(char* stacks, unsigned long stacks_size, unsigned long dynamic_shared_size) = 0;
  virtual void end_worker() = 0;
  virtual void start_block(unsigned long index) = 0;
  virtual void end_block() = 0;
  // Whether a thread waits for a word that has not changed since it last looked.
  virtual bool is_blocked(int thread) = 0;
  virtual void resume(int thread) = 0;
  virtual void suspended(bool ended) = 0;
  // Whether the block has done more than wait since the last call.
  virtual bool has_progressed() = 0;
  virtual void passed_barrier() = 0;
  // Whole says that no live lane of the wave is missing from lanes.
  virtual void passed_exchange(int wave, unsigned long long lanes, bool whole) = 0;
};

extern "C" {
extern __thread hipx_place hipx_here __attribute__((tls_model("initial-exec")));

// Waits for the block's live threads, and counts the votes that are not zero.
int hipx_barrier(int vote, int line);
// Waits for the wave. Returns the value of lane source or, if source is
// negative, the mask of the lanes whose value is not zero.
unsigned long long hipx_exchange(unsigned long long value, int source, int line);
unsigned long hipx_clock_ns();
void hipx_yield();
// Says that the thread's next yields are for something new, so its block should not nap yet.
void hipx_begin_wait();
[[noreturn]] void hipx_exit();
// Ends the kernel before an access that would do harm, and fails its stream.
[[noreturn]] void hipx_refuse_access();
// Ends the kernel, and fails its stream. For an abort, assertion is null.
[[noreturn]] void hipx_fail(const char* assertion, const char* file, int line);
}
