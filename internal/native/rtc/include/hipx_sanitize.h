// What a sanitized kernel tells the sanitizer, beyond the loads and stores that the compiler
// reports for it. Package sanitizer defines these functions, and explains the model.
#pragma once

#ifdef __clang__
typedef void hipx_san_compiler_is_clang;  // package rtc looks for this, to choose the options
#endif

typedef unsigned long hipx_san_word;

// The scopes of a fence.
enum { HIPX_SAN_BLOCK, HIPX_SAN_DEVICE, HIPX_SAN_SYSTEM };

// Flags that say how a call is made.
enum {
  HIPX_SAN_LATER = 1,     // it returns before it is complete: _nbi, or an atomic that fetches nothing
  HIPX_SAN_TOGETHER = 2,  // by a whole block, whose first thread speaks for it
  HIPX_SAN_FLOAT = 4,     // on a floating-point word
  HIPX_SAN_READS = 8,     // it changes nothing
  HIPX_SAN_ADDS = 16,     // a signal that adds, and does not set
  HIPX_SAN_COMPARES = 32, // a compare-and-swap
};

// The ways in which PEs, or blocks, meet.
enum {
  HIPX_SAN_BARRIER,     // completes the caller's operations
  HIPX_SAN_SYNC,        // does not
  HIPX_SAN_CONTRIBUTE,  // a collective, whose result shows that the caller has entered it
  HIPX_SAN_RECEIVE,     // a collective that takes nothing from the caller
  HIPX_SAN_GRID,        // a barrier of one kernel's blocks
};

enum { HIPX_SAN_ALL_PES = -1 };

// The new value of an atomic operation's word, as a function of the old one.
struct hipx_san_change {
  hipx_san_word (*apply)(hipx_san_word old, const void* closure);
  const void* closure;
};

extern "C" {
void* hipx_san_memmove(void*, const void*, unsigned long) noexcept __asm__("memmove");

// Between these two, a thread's own loads, stores and fences are a library's, and are not checked.
void hipx_san_enter();
void hipx_san_leave();

void hipx_san_fence(int scope);
// Does one of HIP's atomic operations, and returns the old value.
hipx_san_word hipx_san_atomic(void* word, unsigned size, hipx_san_change change, unsigned flags);

// Each thread calls this before the barrier that starts a call of its block, or else of its wavefront.
// With HIPX_SAN_LATER, neither that barrier of the block nor the next orders its wavefronts.
void hipx_san_gather(unsigned line, unsigned flags);

// These do what rocSHMEM's calls do. An address on another PE is that of its mapping here.
void hipx_san_put(int context, int pe, void* dest, const void* source, unsigned long bytes, unsigned flags);
void hipx_san_get(int context, int pe, void* dest, const void* source, unsigned long bytes, unsigned flags);
void hipx_san_put_signal(int context, int pe, void* dest, const void* source, unsigned long bytes, unsigned flags,
                         void* signal, hipx_san_word value);
hipx_san_word hipx_san_remote_atomic(int context, int pe, void* word, unsigned size, hipx_san_change change, unsigned flags);
// Reads a signal.
hipx_san_word hipx_san_fetch(const void* word);

// A quiet if it completes, and else a fence.
void hipx_san_order(int context, int pe, bool completes);
// Comes before a wait.
void hipx_san_will_wait(const void* word, unsigned size);
// Comes before a wait yields. Its thread has nothing to do while the word has that value.
void hipx_san_blocked(const void* word, unsigned size, hipx_san_word seen);
// Follows a wait that has seen its condition hold, and returns the value that it is to have seen.
// The condition is rocSHMEM's comparison, plus 8 for a signed word or 16 for a floating-point one.
hipx_san_word hipx_san_waited(const void* word, unsigned size, unsigned condition, hipx_san_word wanted, hipx_san_word seen);
// Between these two, the caller waits for the others. Team is a number that they all give.
void hipx_san_arrive(unsigned long team, int how);
void hipx_san_depart();
// A collective reads or writes these bytes of the caller's PE.
void hipx_san_operand(const void* address, unsigned long bytes, unsigned flags);
}

struct hipx_san_unchecked {
  __attribute__((always_inline)) hipx_san_unchecked() { hipx_san_enter(); }
  __attribute__((always_inline)) ~hipx_san_unchecked() { hipx_san_leave(); }
};

template <class T> union hipx_san_cast {
  hipx_san_word bits;
  T value;
  hipx_san_cast() : bits(0) {}
};

template <class T> hipx_san_word hipx_san_bits(T value) {
  hipx_san_cast<T> cast;
  cast.value = value;
  return cast.bits;
}

template <class T> T hipx_san_value(hipx_san_word bits) {
  hipx_san_cast<T> cast;
  cast.bits = bits;
  return cast.value;
}

template <class T, class F> hipx_san_change hipx_san_change_by(const F& next) {
  return {[](hipx_san_word old, const void* f) { return hipx_san_bits<T>((*(const F*)f)(hipx_san_value<T>(old))); }, &next};
}

template <class T> constexpr unsigned hipx_san_type = 0;
template <> inline constexpr unsigned hipx_san_type<float> = HIPX_SAN_FLOAT;
template <> inline constexpr unsigned hipx_san_type<double> = HIPX_SAN_FLOAT;

// Replaces *p with next(*p), and calls unchanged if that is the same.
template <class T, class F> T hipx_san_update(T* p, const F& next, void (*unchanged)(), unsigned flags = 0) {
  static_assert(sizeof(T) <= 8, "an atomic operation works on at most 8 bytes");
  hipx_san_change change = hipx_san_change_by<T>(next);
  hipx_san_word old = hipx_san_atomic((void*)p, sizeof(T), change, hipx_san_type<T> | flags);
  if (hipx_san_bits<T>(next(hipx_san_value<T>(old))) == old) unchanged();
  return hipx_san_value<T>(old);
}
