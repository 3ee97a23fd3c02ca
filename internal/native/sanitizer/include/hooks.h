// What the compiler calls before each load and store, and in the place of each atomic.
#pragma once

#define FRAME static_cast<void* const*>(__builtin_frame_address(0))

namespace san {

// Returns the running thread's worker, unless the thread is in a library or no kernel is running.
FAST Runner* checking() {
  Runner* r = runner;
  return r && r->thread && !r->thread->unchecked ? r : nullptr;
}

// What a library writes for its caller, such as a new context, has a value.
SLOW void note_library_store(Runner& r, uintptr_t address, size_t size) {
  Located found = locate(r, address, size);
  if (!found.bad && found.extent.object && found.extent.object->written) track_values(*found.extent.object, address, address + size, true);
}

SLOW void look_up(Runner& r, Recent& recent, uint64_t key, Kind kind, void* const* frame, uintptr_t address, size_t size) {
  uint32_t site = recent.key == key ? recent.site : Call{r, frame}.site(kind), generation = r.job.memory.generation();
  recent = {key, site, generation, locate_or_stop(r, address, size, site)};
}

template <Kind kind> SLOW void check_recent(Runner& r, const Recent& recent, uintptr_t address, size_t size) {
  if (r.loading.word) deliver_held(r), settle_load(r);
  if (kind == kStore) settle_store(r);
  settle_guess(r);
  r.polled = nullptr;
  __atomic_store_n(kind == kStore ? &r.latest.store : &r.latest.load, address + recent.extent.to_home, __ATOMIC_RELEASE);
  __atomic_thread_fence(__ATOMIC_RELEASE);  // whoever sees the access in the shadow must see that too
  check_in(r, {*r.thread, recent.site, now(r.job, r.block)}, recent.extent, address, size);
}

// After a fence, a plain store to the host's memory may be a flag that Go polls.
SLOW void on_store_to_host(Runner& r, const Recent& recent) {
  settle(r);
  release_relaxed(r.job, *r.thread, {nullptr, 1}, recent.site);
}

template <Kind kind> FAST void on_access(const void* pointer, size_t size, void* const* frame) {
  Runner* r = runner;
  if (!r || !r->thread) return;
  uintptr_t address = uintptr_t(pointer);
  if (r->thread->unchecked) {
    if (kind == kStore && address - r->shared_begin < r->shared_size) note_library_store(*r, address, size);
    return;
  }
  if (address - r->stacks < r->stacks_size) {
    if (!r->thread->on_stack.empty()) settle_load(*r), check_on_stack(*r, Call{*r, frame}.access(kind), address, size);
    return;
  }
  if (address - uintptr_t(&hipx_here) < sizeof hipx_here) return;
  uint64_t key = mix(uintptr_t(frame[1]) * 2 + (kind == kStore), uintptr_t(static_cast<void* const*>(frame[0])[1]) << 20);
  Recent& recent = r->recent[key % std::size(r->recent)];
  if (recent.key != key || recent.generation != r->job.memory.generation() || !recent.extent.has(address, size)) {
    look_up(*r, recent, key, kind, frame, address, size);
  }
  if (recent.extent.object) check_recent<kind>(*r, recent, address, size);
  else if (kind == kStore && r->block.fenced) on_store_to_host(*r, recent);
}

// A volatile access is a relaxed atomic one, as it is to a GPU's compiler.
inline void on_volatile(const void* pointer, unsigned size, bool writes, void* const* frame) {
  Runner* r = checking();
  if (!r || uintptr_t(pointer) - r->stacks < r->stacks_size) {
    return writes ? on_access<kStore>(pointer, size, frame) : on_access<kLoad>(pointer, size, frame);
  }
  settle(*r);
  Access access = Call{*r, frame}.access(writes ? kAtomicStore : kAtomicLoad);
  Flag flag = {pointer, std::min(size, 8u), check(*r, access, pointer, size)};
  if (writes) release_relaxed(r->job, *r->thread, flag, access.site);
  else r->loading = {pointer, flag.size}, note_poll(*r, pointer);
}

inline void on_fence(int scope) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  if (Runner* r = checking()) settle(*r), fence_stores(r->job, *r->thread, scope);
}

inline uint64_t on_atomic(void* word, unsigned size, hipx_san_change change, unsigned flags, void* const* frame) {
  Runner* r = checking();
  if (!r) {
    Thread outside = {};
    return apply(runner && runner->thread ? *runner->thread : outside, word, size, change).before;
  }
  if (flags & HIPX_SAN_COMPARES) accept_guess(*r, uintptr_t(word), size);
  settle(*r);
  return local_atomic({*r, frame}, word, size, change, flags);
}

// An atomic of the language's own. Its order stands for a fence of the whole system.
template <class T, class F> T on_ordered(const volatile T* word, int order, void* const* frame, const F& next, unsigned flags = 0) {
  if (!(flags & HIPX_SAN_READS) && (order & 0xff) >= __ATOMIC_RELEASE) on_fence(HIPX_SAN_SYSTEM);
  return on_atomic(const_cast<T*>(word), sizeof(T), hipx_san_change_by<T>(next), flags, frame);
}

template <class T> T on_compare_exchange(volatile T* word, T expected, T value, int order, void* const* frame) {
  return on_ordered(word, order, frame, [=](T old) { return old == expected ? value : old; }, HIPX_SAN_COMPARES);
}

inline void on_copy(void* dest, const void* source, size_t size, void* const* frame) {
  if (size && source) on_access<kLoad>(source, size, frame);
  if (size) on_access<kStore>(dest, size, frame);
}

}  // namespace san

#define PLAIN_HOOKS(prefix, size)                                                                  \
  void __tsan_##prefix##read##size(const void* p) { san::on_access<san::kLoad>(p, size, FRAME); }   \
  void __tsan_##prefix##write##size(const void* p) { san::on_access<san::kStore>(p, size, FRAME); } \
  void __tsan_##prefix##volatile_read##size(const void* p) { san::on_volatile(p, size, false, FRAME); } \
  void __tsan_##prefix##volatile_write##size(const void* p) { san::on_volatile(p, size, true, FRAME); }
#define SIZED_HOOKS(size) PLAIN_HOOKS(, size) PLAIN_HOOKS(unaligned_, size)

#define UPDATE_HOOK(bits, T, name, next)                          \
  T __tsan_atomic##bits##_##name(volatile T* p, T v, int order) { \
    return san::on_ordered(p, order, FRAME, [=](T old) { return T(next); }); \
  }
#define EXCHANGE_HOOK(bits, T, name)                                                      \
  int __tsan_atomic##bits##_##name(volatile T* p, T* expected, T v, int order, int) {     \
    T wanted = *expected;                                                                 \
    return (*expected = san::on_compare_exchange(p, wanted, v, order, FRAME)) == wanted;  \
  }
#define ATOMIC_HOOKS(bits, T)                                                                      \
  T __tsan_atomic##bits##_load(const volatile T* p, int order) {                                   \
    return san::on_ordered(p, order, FRAME, [](T old) { return old; }, HIPX_SAN_READS);            \
  }                                                                                                \
  T __tsan_atomic##bits##_compare_exchange_val(volatile T* p, T expected, T v, int order, int) {   \
    return san::on_compare_exchange(p, expected, v, order, FRAME);                                 \
  }                                                                                                \
  EXCHANGE_HOOK(bits, T, compare_exchange_weak) EXCHANGE_HOOK(bits, T, compare_exchange_strong)    \
  UPDATE_HOOK(bits, T, store, v) UPDATE_HOOK(bits, T, exchange, v)                                 \
  UPDATE_HOOK(bits, T, fetch_add, old + v) UPDATE_HOOK(bits, T, fetch_sub, old - v)                \
  UPDATE_HOOK(bits, T, fetch_and, old & v) UPDATE_HOOK(bits, T, fetch_or, old | v)                 \
  UPDATE_HOOK(bits, T, fetch_xor, old ^ v) UPDATE_HOOK(bits, T, fetch_nand, ~(old & v))

extern "C" {
SIZED_HOOKS(1) SIZED_HOOKS(2) SIZED_HOOKS(4) SIZED_HOOKS(8) SIZED_HOOKS(16)
ATOMIC_HOOKS(8, uint8_t) ATOMIC_HOOKS(16, uint16_t) ATOMIC_HOOKS(32, uint32_t) ATOMIC_HOOKS(64, uint64_t)

void __tsan_init() {}
void __tsan_func_entry(void*) {}
void __tsan_func_exit() {}
void __tsan_read_range(const void* p, size_t size) { san::on_access<san::kLoad>(p, size, FRAME); }
void __tsan_write_range(const void* p, size_t size) { san::on_access<san::kStore>(p, size, FRAME); }
void __tsan_vptr_read(void** p) { san::on_access<san::kLoad>(p, sizeof *p, FRAME); }
void __tsan_vptr_update(void** p, void*) { san::on_access<san::kStore>(p, sizeof *p, FRAME); }
void __tsan_atomic_thread_fence(int) { san::on_fence(HIPX_SAN_SYSTEM); }
void __tsan_atomic_signal_fence(int) {}

void* __wrap_memmove(void* dest, const void* source, size_t size) {
  return san::on_copy(dest, source, size, FRAME), memmove(dest, source, size);
}
void* __wrap_memset(void* dest, int value, size_t size) { return san::on_copy(dest, nullptr, size, FRAME), memset(dest, value, size); }
void* __wrap_memcpy(void*, const void*, size_t) __attribute__((alias("__wrap_memmove")));
// Clang calls these three from version 15 on.
void* __tsan_memcpy(void*, const void*, size_t) __attribute__((alias("__wrap_memmove")));
void* __tsan_memmove(void*, const void*, size_t) __attribute__((alias("__wrap_memmove")));
void* __tsan_memset(void*, int, size_t) __attribute__((alias("__wrap_memset")));
}
