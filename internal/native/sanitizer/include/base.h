// The lock, and memory that is mapped on demand.
#pragma once
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <deque>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "hipx_runtime.h"
#include "hipx_sanitize.h"

#define PER_THREAD __thread __attribute__((tls_model("initial-exec")))
#define SLOW __attribute__((noinline))
#define FAST inline __attribute__((always_inline))

namespace san {

// One lock guards all that threads share, except shadow memory. Loads, stores and the barriers of
// a block seldom need it. A thread that has it may take it again.
class Lock {
 public:
  Lock() {
    if (depth++ == 0 && pthread_mutex_trylock(&mutex)) wait();
  }
  ~Lock() {
    if (--depth == 0) pthread_mutex_unlock(&mutex);
  }
  // A kernel's fault leaves its frames without running their destructors.
  static void abandon() {
    if (depth) pthread_mutex_unlock(&mutex);
    depth = 0;
  }

 private:
  // One thread looks now and then, and the others queue behind it. So a block that takes the lock
  // for each of its threads keeps it, and the clocks stay in its core's cache.
  static SLOW void wait() {
    pthread_mutex_lock(&queue);
    while (pthread_mutex_trylock(&mutex)) usleep(50);
    pthread_mutex_unlock(&queue);
  }

  static inline pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER, queue = PTHREAD_MUTEX_INITIALIZER;
  static inline PER_THREAD int depth = 0;
};

// Returns zeroes, which take no memory until they are touched, or null.
inline void* reserve(size_t bytes) {
  void* p = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return p == MAP_FAILED ? nullptr : p;
}

// An array that only grows, and never moves, so that it can be read without the lock. Index 0 is unused.
template <class T> class Table {
 public:
  explicit Table(uint32_t capacity) : capacity(capacity), items(static_cast<T*>(reserve(sizeof(T) * capacity))) {}
  ~Table() {
    if (items) munmap(items, sizeof(T) * capacity);
  }
  bool is_mapped() const { return items; }
  T& operator[](uint32_t i) const { return items[i]; }
  uint32_t last() const { return std::min(__atomic_load_n(&count, __ATOMIC_RELAXED), capacity - 1); }

  // Returns 0 if the table is full.
  uint32_t add(const T& item) {
    uint32_t i = __atomic_add_fetch(&count, 1, __ATOMIC_RELAXED);
    if (i >= capacity) return __atomic_store_n(&count, capacity, __ATOMIC_RELAXED), 0;
    items[i] = item;
    return i;
  }

 private:
  uint32_t capacity, count = 0;
  T* items;
};

constexpr uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9e3779b97f4a7c15;
  return hash ^ hash >> 32;
}

}  // namespace san
