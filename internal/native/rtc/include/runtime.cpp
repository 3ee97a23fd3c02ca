// Runs kernels on the CPU. A resident block has an OS thread, its worker, on
// which the block's threads are fibers. A process loads this once, for good,
// because it handles signals.
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

#include "hipx_fiber.h"
#include "hipx_runtime.h"

__thread hipx_place hipx_here;

namespace {

constexpr int kWave = 64, kMaxThreads = 1024;
// A launch starts with few workers. A block that spins for long may be waiting for
// one that has not started, so it adds a worker, up to an MI300X's compute units.
constexpr int kFirstWorkers = 64, kMaxWorkers = 304, kLongSpin = 1024;
constexpr size_t kStack = 320 << 10, kGuard = 64 << 10;
// A guard costs two of the process's limited mappings. An overflow of a later
// stack runs down into the last guard. An added worker has only one.
constexpr int kGuardedStacks = 32;
constexpr int kFaults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};

// HIP's codes.
enum Status { kSuccess = 0, kIllegalAddress = 700, kOutOfResources = 701, kAssert = 710, kLaunchFailure = 719 };

unsigned long volume(uint3 d) { return (unsigned long)d.x * d.y * d.z; }

struct Launch {
  const hipx_kernel* kernel;
  const char* arguments;
  uint3 grid, block;
  size_t dynamic_shared;
  char* message;
  size_t message_size;
  unsigned long next_block;
  int status, running, added;  // the last two count workers

  bool failed() { return __atomic_load_n(&status, __ATOMIC_RELAXED) != kSuccess; }

  bool blocks_wait() { return __atomic_load_n(&next_block, __ATOMIC_RELAXED) < volume(grid); }

  // Keeps the first failure.
  template <class... A> void fail(Status why, const char* format, A... args) {
    int none = kSuccess;
    if (__atomic_compare_exchange_n(&status, &none, why, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
      snprintf(message, message_size, format, args...);
  }
};

enum State { kNew, kReady, kAtBarrier, kAtExchange, kDone };

struct Fiber {
  Context context;
  State state;
  uint3 index;
  char* stack;
  int line, source;
  unsigned long long value, result;
};

struct Worker {
  Launch* launch;
  Context scheduler;
  Fiber* current;
  int threads;
  bool yielded, has_added;
  pthread_t added;

  char* stacks;
  int stacks_made, stacks_free, guards;
  char* free_stacks[kMaxThreads];
  Fiber fibers[kMaxThreads];

  sigjmp_buf on_fault;
  int signal;
  void* address;
  char signal_stack[64 << 10];
};

__thread Worker* worker __attribute__((tls_model("initial-exec")));

uint3 unflatten(unsigned long i, uint3 d) { return {unsigned(i % d.x), unsigned(i / d.x % d.y), unsigned(i / d.x / d.y)}; }

unsigned long long suspend(State state) {
  Fiber* self = worker->current;
  self->state = state;
  hipx_swap(&self->context, &worker->scheduler);
  return self->result;
}

void start_fiber() {
  worker->launch->kernel->call(worker->launch->arguments);
  hipx_exit();
}

// Threads that never wait all run on one stack, in turn.
char* take_stack(Worker& w) {
  if (w.stacks_free > 0) return w.free_stacks[--w.stacks_free];
  char* stack = w.stacks + kStack * w.stacks_made;
  if (w.stacks_made++ < w.guards) mprotect(stack, kGuard, PROT_NONE);
  return stack;
}

void resume(Worker& w, int thread) {
  Fiber& f = w.fibers[thread];
  if (f.state == kNew) {
    f.stack = take_stack(w);
    prepare(&f.context, f.stack, kStack, start_fiber);
  }
  w.current = &f;
  hipx_here.thread = f.index;
  hipx_here.lane = thread % kWave;
  hipx_swap(&w.scheduler, &f.context);
  if (f.state == kDone) w.free_stacks[w.stacks_free++] = f.stack;
}

// Completes an exchange once no lane of the wave can run. Where lanes have
// diverged, those at the earliest line go first, and so may catch up.
void release_wave(Fiber* lanes, int count) {
  int line = -1;
  for (int i = 0; i < count; i++) {
    if (lanes[i].state == kReady) return;
    if (lanes[i].state == kAtExchange && (line < 0 || lanes[i].line < line)) line = lanes[i].line;
  }
  if (line < 0) return;
  unsigned long long active = 0, ballot = 0;
  for (int i = 0; i < count; i++) {
    if (lanes[i].state != kAtExchange || lanes[i].line != line) continue;
    active |= 1ull << i;
    if (lanes[i].value) ballot |= 1ull << i;
  }
  for (int i = 0; i < count; i++) {
    if (!(active >> i & 1)) continue;
    int source = lanes[i].source;
    lanes[i].result = source < 0 ? ballot : lanes[active >> source & 1 ? source : i].value;
    lanes[i].state = kReady;
  }
}

// A negative line marks a __syncthreads that a library made on its caller's behalf.
struct Whereabouts {
  char text[64] = "in a call that the whole block must make";
  explicit Whereabouts(int line) {
    if (line >= 0) snprintf(text, sizeof text, "in __syncthreads at line %d", line);
  }
};

// Completes a barrier that all live threads are at. Returns whether any lives.
bool release_block(Worker& w) {
  Fiber *first = nullptr, *stray = nullptr, *end = w.fibers + w.threads;
  int votes = 0;
  for (Fiber* f = w.fibers; f < end; f++) {
    if (f->state == kDone) continue;
    if (f->state != kAtBarrier) return true;
    if (!first) first = f;
    if (!stray && f->line != first->line) stray = f;
    votes += f->value;
  }
  if (stray) {
    uint3 b = hipx_here.block;
    w.launch->fail(kLaunchFailure, "deadlock in block (%u,%u,%u): thread %d waits %s, and thread %d %s", b.x, b.y, b.z,
                   int(first - w.fibers), Whereabouts(first->line).text, int(stray - w.fibers), Whereabouts(stray->line).text);
  }
  for (Fiber* f = w.fibers; f < end; f++) {
    if (f->state == kDone) continue;
    f->state = kReady;
    f->result = votes;
  }
  return first;
}

// Nothing says when one wait ends and the next begins, so even a block that has
// spun for long sleeps only now and then.
void back_off(unsigned long spins) {
  timespec nap = {0, 50000};
  if (spins % (spins < 4096 ? 64 : 8) == 0) nanosleep(&nap, nullptr);
  else sched_yield();
}

void* work(void* launch);

bool start_worker(Launch& l, pthread_t* thread) {
  if (pthread_create(thread, nullptr, work, &l) == 0) return true;
  l.fail(kOutOfResources, "cannot start an OS thread for a block");
  return false;
}

void add_worker(Worker& w) {
  Launch& l = *w.launch;
  if (!w.has_added && l.blocks_wait() && kFirstWorkers + __atomic_add_fetch(&l.added, 1, __ATOMIC_RELAXED) <= kMaxWorkers)
    w.has_added = start_worker(l, &w.added);
}

void run_block(Worker& w) {
  for (int t = 0; t < w.threads; t++) w.fibers[t].state = kNew;
  unsigned long spins = 0;
  do {
    w.yielded = false;
    for (int base = 0; base < w.threads; base += kWave) {
      int count = w.threads - base < kWave ? w.threads - base : kWave;
      for (int t = base; t < base + count; t++)
        if (w.fibers[t].state <= kReady) resume(w, t);
      release_wave(w.fibers + base, count);
    }
    if (!w.yielded) continue;
    back_off(++spins);
    if (spins == kLongSpin) add_worker(w);
  } while (release_block(w) && !w.launch->failed());
}

void run_blocks(Worker& w) {
  Launch& l = *w.launch;
  hipx_here.grid_dim = l.grid;
  hipx_here.block_dim = l.block;
  for (int t = 0; t < w.threads; t++) w.fibers[t].index = unflatten(t, l.block);
  while (!l.failed()) {
    unsigned long block = __atomic_fetch_add(&l.next_block, 1, __ATOMIC_RELAXED);
    if (block >= volume(l.grid)) return;
    hipx_here.block = unflatten(block, l.grid);
    run_block(w);
  }
}

void report_fault(Worker& w) {
  char what[64];
  bool memory = w.signal == SIGSEGV || w.signal == SIGBUS;
  if (memory) snprintf(what, sizeof what, "illegal access to address 0x%lx", (unsigned long)w.address);
  else snprintf(what, sizeof what, "%s", w.signal == SIGFPE ? "arithmetic fault" : "trap");
  uint3 b = hipx_here.block, t = hipx_here.thread;
  w.launch->fail(memory ? kIllegalAddress : kLaunchFailure, "%s in block (%u,%u,%u), thread (%u,%u,%u)",
                 what, b.x, b.y, b.z, t.x, t.y, t.z);
}

void* work(void* argument) {
  Launch& l = *(Launch*)argument;
  int threads = volume(l.block);
  // An access past the dynamic shared memory meets a guard.
  size_t shared = (l.dynamic_shared + 255) & ~255ul;
  size_t size = (kStack * threads + sizeof(Worker) + shared + 2 * kGuard - 1) & -kGuard;
  char* memory = (char*)mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) {
    l.fail(kOutOfResources, "no memory for the stacks of %d threads", threads);
    return nullptr;
  }
  madvise(memory, size, MADV_NOHUGEPAGE);  // most of each stack is never touched
  Worker& w = *(Worker*)(memory + kStack * threads);
  hipx_here.dynamic_shared = memory + size - kGuard - shared;
  mprotect(memory + size - kGuard, kGuard, PROT_NONE);
  w.launch = &l;
  w.threads = threads;
  w.stacks = memory;
  w.guards = __atomic_add_fetch(&l.running, 1, __ATOMIC_RELAXED) <= kFirstWorkers ? kGuardedStacks : 1;
  stack_t alternate = {};
  alternate.ss_sp = w.signal_stack;
  alternate.ss_size = sizeof w.signal_stack;
  sigaltstack(&alternate, nullptr);

  worker = &w;
  if (sigsetjmp(w.on_fault, 0) == 0) run_blocks(w);
  else report_fault(w);
  worker = nullptr;
  if (w.has_added) pthread_join(w.added, nullptr);

  alternate.ss_flags = SS_DISABLE;
  sigaltstack(&alternate, nullptr);
  munmap(memory, size);
  return nullptr;
}

struct sigaction previous[NSIG];

// A fault on any other thread belongs to the handler that was there before: Go's.
void on_signal(int number, siginfo_t* info, void* context) {
  if (worker && info->si_code > 0) {
    worker->signal = number;
    worker->address = info->si_addr;
    siglongjmp(worker->on_fault, 1);
  }
  struct sigaction& old = previous[number];
  if (old.sa_handler == SIG_DFL || old.sa_handler == SIG_IGN) {
    sigaction(number, &old, nullptr);
    raise(number);
  } else if (old.sa_flags & SA_SIGINFO) {
    old.sa_sigaction(number, info, context);
  } else {
    old.sa_handler(number);
  }
}

__attribute__((constructor)) void handle_faults() {
  struct sigaction action = {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  sigfillset(&action.sa_mask);
  for (int number : kFaults) {
    sigaction(number, nullptr, &previous[number]);
    sigaction(number, &action, nullptr);
  }
}

}  // namespace

int hipx_barrier(int vote, int line) {
  worker->current->value = vote != 0;
  worker->current->line = line;
  return suspend(kAtBarrier);
}

unsigned long long hipx_exchange(unsigned long long value, int source, int line) {
  worker->current->value = value;
  worker->current->source = source;
  worker->current->line = line;
  return suspend(kAtExchange);
}

void hipx_yield() {
  worker->yielded = true;
  suspend(kReady);
}

void hipx_exit() {
  suspend(kDone);
  __builtin_trap();
}

void hipx_fail(const char* assertion, const char* file, int line) {
  uint3 b = hipx_here.block, t = hipx_here.thread;
  if (assertion) worker->launch->fail(kAssert, "%s:%d: block (%u,%u,%u), thread (%u,%u,%u): assertion failed: %s", file, line,
                                      b.x, b.y, b.z, t.x, t.y, t.z, assertion);
  else worker->launch->fail(kLaunchFailure, "abort in block (%u,%u,%u), thread (%u,%u,%u)", b.x, b.y, b.z, t.x, t.y, t.z);
  siglongjmp(worker->on_fault, 1);  // the first failure is the one that is kept
}

unsigned long hipx_clock_ns() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000ul + now.tv_nsec;
}

// Runs a kernel to its end. Shape is the grid, the block, and in one more x, the
// bytes of dynamic shared memory.
extern "C" int hipx_run(const hipx_kernel* kernel, const char* arguments, const uint3* shape, char* message,
                        size_t message_size) {
  Launch launch = {kernel, arguments, shape[0], shape[1], shape[2].x, message, message_size};
  unsigned long blocks = volume(launch.grid);

  // Workers inherit a mask that leaves the process's signals to Go's threads.
  sigset_t mask, old_mask;
  sigfillset(&mask);
  for (int number : kFaults) sigdelset(&mask, number);
  pthread_sigmask(SIG_SETMASK, &mask, &old_mask);
  pthread_t workers[kFirstWorkers];
  int started = 0;
  while (started < kFirstWorkers && started < blocks && launch.blocks_wait() && start_worker(launch, &workers[started])) started++;
  pthread_sigmask(SIG_SETMASK, &old_mask, nullptr);

  while (started > 0) pthread_join(workers[--started], nullptr);
  fflush(stdout);  // Go exits without flushing what kernels printed
  return launch.status;
}
