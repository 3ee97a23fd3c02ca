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

#include "hipx_fault.h"
#include "hipx_fiber.h"
#include "hipx_runtime.h"

__thread hipx_place hipx_here;

namespace {

constexpr int kWave = 64, kMaxThreads = 1024;
// A launch starts with few workers. A block that spins for long may be waiting for
// one that has not started, so it adds a worker, up to an MI300X's compute units.
constexpr int kFirstWorkers = 64, kMaxWorkers = 304, kLongSpin = 1024, kLongRest = 16;
constexpr size_t kStack = 320 << 10, kGuard = 64 << 10, kSharedGuard = 4 << 20;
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
  size_t static_shared, dynamic_shared;
  hipx_observer* observer;  // or null
  Failure* failure;
  unsigned long next_block;
  int status, running, added;  // the last two count workers

  bool failed() { return __atomic_load_n(&status, __ATOMIC_RELAXED) != kSuccess; }

  bool blocks_wait() { return __atomic_load_n(&next_block, __ATOMIC_RELAXED) < volume(grid); }

  // Keeps the first failure, and returns whether this is it.
  template <class... A> bool fail(Status why, const char* format, A... args) {
    int none = kSuccess;
    if (!__atomic_compare_exchange_n(&status, &none, why, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) return false;
    snprintf(failure->message, sizeof failure->message, format, args...);
    return true;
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
  unsigned long waited;  // rounds in which a thread yielded, since one began to wait
  pthread_t added;

  char* stacks;
  int stacks_made, stacks_free, guards;
  char* free_stacks[kMaxThreads];
  Fiber fibers[kMaxThreads];

  sigjmp_buf on_fault;
  Fault fault;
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
  hipx_observer* observer = w.launch->observer;
  if (observer) observer->resume(thread);
  hipx_swap(&w.scheduler, &f.context);
  if (observer) observer->suspended(f.state == kDone);
  if (f.state == kDone) w.free_stacks[w.stacks_free++] = f.stack;
}

// Completes an exchange once no lane of the wave can run. Where lanes have
// diverged, those at the earliest line go first, and so may catch up.
void release_wave(Worker& w, int first, int count) {
  Fiber* lanes = w.fibers + first;
  int line = -1;
  for (int i = 0; i < count; i++) {
    if (lanes[i].state == kReady) return;
    if (lanes[i].state == kAtExchange && (line < 0 || lanes[i].line < line)) line = lanes[i].line;
  }
  if (line < 0) return;
  unsigned long long live = 0, active = 0, ballot = 0;
  for (int i = 0; i < count; i++) {
    if (lanes[i].state != kDone) live |= 1ull << i;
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
  if (w.launch->observer) w.launch->observer->passed_exchange(first / kWave, active, active == live);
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
  if (first && w.launch->observer) w.launch->observer->passed_barrier();
  return first;
}

// A kernel's own loops do not say when one wait ends and the next begins, so even a
// block that has spun for long sleeps only now and then.
void back_off(unsigned long spins) {
  timespec nap = {0, 50000};
  if (spins % (spins < 4096 ? 64 : 8) == 0) nanosleep(&nap, nullptr);
  else sched_yield();
}

// An observer knows when a block only waits. Such a block must then keep off the cores, or those
// that work would queue behind it for the observer's lock. Its naps grow, but only until all that
// rest wake 10,000 times a second together: blocks that wait for each other wait out those naps too.
void rest(unsigned idle_rounds) {
  static long resting;
  if (!idle_rounds) return;
  long longest = 100'000 * __atomic_add_fetch(&resting, 1, __ATOMIC_RELAXED), doubled = 5000l << (idle_rounds < 14 ? idle_rounds : 14);
  timespec nap = {0, doubled < longest ? doubled : longest};
  nanosleep(&nap, nullptr);
  __atomic_sub_fetch(&resting, 1, __ATOMIC_RELAXED);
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

// A blocked thread still runs this often, to see that its time is up or that the job has failed.
constexpr unsigned long kBlockedNs = 200'000'000;

void run_block(Worker& w) {
  hipx_observer* observer = w.launch->observer;
  unsigned long last_full_round = observer ? hipx_clock_ns() : 0;
  for (int t = 0; t < w.threads; t++) w.fibers[t].state = kNew;
  unsigned long spins = 0;
  unsigned idle_rounds = 0;
  do {
    bool skips = observer && w.yielded && hipx_clock_ns() - last_full_round < kBlockedNs;
    if (observer && w.yielded && !skips) last_full_round = hipx_clock_ns();
    w.yielded = false;
    for (int base = 0; base < w.threads; base += kWave) {
      int count = w.threads - base < kWave ? w.threads - base : kWave;
      for (int t = base; t < base + count; t++) {
        if (w.fibers[t].state > kReady) continue;
        if (skips && observer->is_blocked(t)) w.yielded = true;
        else resume(w, t);
      }
      release_wave(w, base, count);
    }
    if (!w.yielded) continue;
    if (observer) rest(idle_rounds = observer->has_progressed() ? 0 : idle_rounds + 1);
    else back_off(++w.waited);
    if (++spins == kLongSpin || idle_rounds == kLongRest) add_worker(w);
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
    if (l.observer) l.observer->start_block(block);
    run_block(w);
    if (l.observer) l.observer->end_block();
  }
}

void report_fault(Worker& w) {
  bool memory = w.fault.signal == SIGSEGV || w.fault.signal == SIGBUS;
  uint3 b = hipx_here.block, t = hipx_here.thread;
  if (w.launch->fail(memory ? kIllegalAddress : kLaunchFailure, "in block (%u,%u,%u), thread (%u,%u,%u)", b.x, b.y, b.z,
                     t.x, t.y, t.z))
    w.launch->failure->fault = w.fault;
}

size_t whole_guards(size_t bytes) { return (bytes + kGuard - 1) & -kGuard; }

void* work(void* argument) {
  Launch& l = *(Launch*)argument;
  int threads = volume(l.block);
  // The stacks and the Worker come first. Then __shared__ memory lies between two guards,
  // with the dynamic part at its end.
  size_t gap = l.observer ? kGuard : 0;  // for an overrun of a local array, which would break the Worker
  size_t own = whole_guards(kStack * threads + gap + sizeof(Worker)), dynamic = (l.dynamic_shared + 255) & ~255ul;
  size_t shared = whole_guards(l.static_shared + kGuard + dynamic), size = own + shared + 2 * kSharedGuard;
  char* memory = (char*)mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == MAP_FAILED) {
    l.fail(kOutOfResources, "no memory for the stacks of %d threads", threads);
    return nullptr;
  }
  madvise(memory, size, MADV_NOHUGEPAGE);  // most of each stack is never touched
  Worker& w = *(Worker*)(memory + kStack * threads + gap);
  if (gap) mprotect(memory + kStack * threads, gap, PROT_NONE);
  hipx_here.static_shared = memory + own + kSharedGuard;
  hipx_here.dynamic_shared = hipx_here.static_shared + shared - dynamic;
  if (l.static_shared) mprotect(memory + own, kSharedGuard, PROT_NONE);
  mprotect(hipx_here.static_shared + shared, kSharedGuard, PROT_NONE);
  w.launch = &l;
  w.threads = threads;
  w.stacks = memory;
  w.guards = __atomic_add_fetch(&l.running, 1, __ATOMIC_RELAXED) <= kFirstWorkers ? kGuardedStacks : 1;
  stack_t alternate = {};
  alternate.ss_sp = w.signal_stack;
  alternate.ss_size = sizeof w.signal_stack;
  sigaltstack(&alternate, nullptr);

  if (l.observer) l.observer->start_worker(memory, kStack * threads, l.dynamic_shared);
  worker = &w;
  if (sigsetjmp(w.on_fault, 0) == 0) run_blocks(w);
  else report_fault(w);
  worker = nullptr;
  if (l.observer) l.observer->end_worker();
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
    if (!worker->fault.signal) worker->fault.capture(info, context);  // or else the capture has faulted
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

void hipx_begin_wait() { worker->waited = 0; }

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

void hipx_refuse_access() {
  worker->launch->fail(kIllegalAddress, "%s", "stopped before a bad access");
  siglongjmp(worker->on_fault, 1);
}

// Programs call this in the place of __tls_get_addr. Their thread-local variables are their
// __shared__ ones, and the C library would keep those beside its own books, for an overrun to break.
extern "C" void* __wrap___tls_get_addr(const size_t module_and_offset[2]) {
  return hipx_here.static_shared + module_and_offset[1];
}

unsigned long hipx_clock_ns() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000000000ul + now.tv_nsec;
}

// Runs a kernel to its end. Shape is the grid, the block, and in one more x, the
// bytes of dynamic shared memory.
extern "C" int hipx_run(const hipx_kernel* kernel, const char* arguments, const uint3* shape, size_t static_shared,
                        hipx_observer* observer, Failure* failure) {
  Launch launch = {kernel, arguments, shape[0], shape[1], static_shared, shape[2].x, observer, failure};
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
