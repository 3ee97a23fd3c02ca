// Atomics and waits: synchronization through a word. A write releases to its word, and a read
// acquires from it. The sanitizer makes the write itself, under the lock, so that the order of the
// releases is that of the values.
#pragma once

namespace san {

constexpr size_t kHistory = 32;

inline uint64_t load(const void* p, unsigned size) {
  switch (size) {
    case 1: return __atomic_load_n(static_cast<const uint8_t*>(p), __ATOMIC_SEQ_CST);
    case 2: return __atomic_load_n(static_cast<const uint16_t*>(p), __ATOMIC_SEQ_CST);
    case 4: return __atomic_load_n(static_cast<const uint32_t*>(p), __ATOMIC_SEQ_CST);
    default: return __atomic_load_n(static_cast<const uint64_t*>(p), __ATOMIC_SEQ_CST);
  }
}

struct Values {
  uint64_t before, after;
};

template <class T> Values change_as(void* p, hipx_san_change change) {
  T before = load(p, sizeof(T)), after;
  do after = change.apply(before, change.closure);
  while (after != before && !__atomic_compare_exchange_n(static_cast<T*>(p), &before, after, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST));
  return {before, after};
}

// The change is the kernel's code, whose own accesses mean nothing.
inline Values apply(Thread& t, void* p, unsigned size, hipx_san_change change) {
  t.unchecked++;
  auto as = size == 1 ? change_as<uint8_t> : size == 2 ? change_as<uint16_t> : size == 4 ? change_as<uint32_t> : change_as<uint64_t>;
  Values values = as(p, change);
  t.unchecked--;
  return values;
}

inline hipx_san_change setting(const uint64_t& value) {
  return {[](uint64_t, const void* v) { return *static_cast<const uint64_t*>(v); }, &value};
}

inline hipx_san_change adding(const uint64_t& value) {
  return {[](uint64_t old, const void* v) { return old + *static_cast<const uint64_t*>(v); }, &value};
}

// A word that an atomic or a wait is about.
struct Flag {
  const void* pointer;
  unsigned size;
  Extent extent;

  uintptr_t home() const { return uintptr_t(pointer) + extent.to_home; }
};

inline Word& word_of(Job& job, const Flag& flag) {
  auto [entry, added] = job.words.try_emplace(flag.home());
  if (added) entry->second.number = ++job.word_count;
  entry->second.size = flag.size;
  return entry->second;
}

// A wait may look back at the values that rocSHMEM's calls gave a word, as long as nothing else wrote it.
inline void add_release(Word& word, Release release, bool keep_history) {
  release.knowledge.join(word.newest().knowledge);
  if (!keep_history) {
    release.time = word.newest().time;
    word.history.clear();
    word.base = release;
    return;
  }
  size_t forgotten = word.newest().after != release.before ? word.history.size() : word.history.size() == 2 * kHistory ? kHistory : 0;
  if (forgotten) {
    word.base = word.release(forgotten);
    word.history.erase(word.history.begin(), word.history.begin() + forgotten);
  }
  word.history.push_back(release);
}

inline void acquire_release(Thread& t, const Word& word, const Release& release) {
  if (!release.via.site) return;
  learn(t).join(release.knowledge);
  learn(t).raise(kSeen, word.number, release.time);
  if (release.via.stamp.actor != t.block->actor || release.via.stamp.thread != t.index) t.via = release.via;
}

inline const Put* find_put(const Job& job, Time time) {
  auto put = std::lower_bound(job.puts.begin(), job.puts.end(), time, [](const Put& p, Time t) { return p.via.stamp.time < t; });
  return put != job.puts.end() && put->via.stamp.time == time ? &*put : nullptr;
}

// Any word of any put may be waited for. The shadow says which puts wrote this one.
inline void acquire_puts(Job& job, Thread& t, const Flag& flag) {
  const Object* o = flag.extent.object;
  for (int i = 0; o && i < Shadow::kCells; i++) {
    Cell cell = o->shadow[o->index(flag.home())][i];
    if (!(cell.mask() & mask_in(flag.home() & -8, flag.home(), flag.home() + flag.size))) continue;
    const Put* put = job.sites[cell.site()].kind == kPutDest ? find_put(job, cell.time()) : nullptr;
    if (!put) continue;
    uint32_t number = word_of(job, flag).number;
    if (known(t)[kSeen][number] >= cell.time() && is_issued(job, Past(job, cell), {t})) continue;
    Knowledge told = put->knowledge;
    add_delivery(job, told, put->via, true);
    told.raise(kSeen, number, cell.time());
    learn(t).join(told);
    t.via = put->via;
  }
}

// A flag in no buffer is in the host's memory, where Go reads and writes it unseen. So a read of it
// may have seen all that the host has done, and the host may have seen a write at once.
inline Thread& host_of(Job& job, const Thread& t) { return job.hosts[job.actors[t.block->actor].pe].threads[0]; }

inline void acquire_newest(Job& job, Thread& t, const Flag& flag) {
  Lock lock;
  if (!flag.extent.object) release_into(job, host_of(job, t), learn(t));
  each_word(job, flag.home(), flag.size, [&](const Word& w) { acquire_release(t, w, w.newest()); });
  acquire_puts(job, t, flag);
}

// A thread gives way after 256 reads, which are dear here. One that only reads one word does so after 8,
// once its block has made 256 in this round: a nap may follow the round, and the loop may have work to do.
inline void note_poll(Worker& w, const void* word) {
  if (std::exchange(w.polled, word) == word && ++w.polls > 256) hipx_here.polls |= 31;
}

inline void settle_load(Worker& w) {
  const void* word = std::exchange(w.loading.word, nullptr);
  if (word) acquire_newest(w.job, *w.thread, {word, w.loading.size, locate(w, uintptr_t(word), w.loading.size).extent});
}

// HIP's atomics and volatile stores are relaxed: they tell what was issued, and fence nothing.
inline void release_relaxed(Job& job, Thread& t, const Flag& flag, uint32_t site) {
  Lock lock;
  Via via = {site, 0, stamp(t)};
  enter(job, learn(t), kIssued, via.stamp);
  add_release(word_of(job, flag), {0, 0, 0, via, known(t)}, false);
  if (!flag.extent.object) learn(host_of(job, t)).join(known(t)), host_of(job, t).via = via;
}

inline bool ignores_old_value(Thread& t, hipx_san_change change) {
  uint64_t zeros = 0, ones = ~0ul;
  return apply(t, &zeros, 4, change).after == apply(t, &ones, 4, change).after;
}

// One of HIP's atomics. One that leaves its word as it is counts as a read.
inline uint64_t local_atomic(Call call, void* p, unsigned size, hipx_san_change change, unsigned flags) {
  Worker& w = call.w;
  Thread& t = call.thread();
  if (uintptr_t(p) - w.stacks < w.stacks_size) return apply(t, p, size, change).before;
  Access access = call.access(flags & HIPX_SAN_READS ? kAtomicLoad : kAtomicStore);
  Flag flag = {p, size, locate_or_stop(w, uintptr_t(p), size, access.site)};
  const Object* o = flag.extent.object;
  if (o && o->written && !track_values(*o, flag.home(), flag.home() + size, !(flags & HIPX_SAN_READS)) &&
      !ignores_old_value(t, change)) {
    on_unwritten(w, call.site(kAtomicLoad), *o, flag.home(), size);
  }
  note_poll(w, p);
  Lock lock;
  Values values = apply(t, p, size, change);
  acquire_newest(w.job, t, flag);
  if (values.after == values.before && !(flags & HIPX_SAN_READS)) access.site = call.site(kAtomicLoad);
  check_in(w, access, flag.extent, uintptr_t(p), size);
  // Kernels sum millions of floats, each of which would keep a clock. With no fence before it, one is no flag.
  bool is_sum = flags & HIPX_SAN_FLOAT && !t.block->fenced;
  if (values.after != values.before && !is_sum) release_relaxed(w.job, t, flag, access.site);
  return values.before;
}

// Releases by a put or a remote atomic, which is made at a time and has just changed the word.
inline void release_delivery(Job& job, Thread& t, const Flag& flag, Values values, Time time, const Via& via, uint32_t signal = 0) {
  Release release = {values.before, values.after, time, via, known(t)};
  add_delivery(job, release.knowledge, via, t.block->stored);
  if (signal) release.knowledge.raise(kSignalled, signal, 1);
  Word& word = word_of(job, flag);
  release.time = std::max(time, word.newest().time);
  add_release(word, release, true);
}

inline uint32_t type_of(unsigned size, unsigned flags) { return size << 1 | !!(flags & HIPX_SAN_FLOAT); }

// One of rocSHMEM's atomics.
inline uint64_t remote_atomic(Call call, uint32_t channel, void* p, unsigned size, hipx_san_change change, unsigned flags) {
  Job& job = call.w.job;
  Thread& t = call.thread();
  bool reads = flags & HIPX_SAN_READS, posted = flags & HIPX_SAN_LATER;
  uint32_t site = call.site(reads ? kFetch : posted ? kPostedUpdate : kUpdate, type_of(size, flags));
  Flag flag = {p, size, locate_or_stop(call.w, uintptr_t(p), size, site)};
  note_poll(call.w, p);
  Lock lock;
  Time time = posted ? time_of_operation(job, *t.block, channel) : now(job, *t.block);
  // What the operation reads must not excuse its own race with a put.
  Access access = {t, site, time, channel};
  Values values = apply(t, p, size, change);
  if (!posted) each_word(job, flag.home(), size, [&](const Word& w) {
    if (job.sites[w.newest().via.site].kind != kPutDest) learn(t).join(w.newest().knowledge);
  });
  check_in(call.w, access, flag.extent, uintptr_t(p), size);
  if (!posted) acquire_newest(job, t, flag);
  if (!reads && (posted || values.after != values.before || ignores_old_value(t, change))) {
    release_delivery(job, t, flag, values, posted ? time : 0, {site, channel, stamp(t)});
    if (!posted) learn(t) = word_of(job, flag).newest().knowledge;  // it has returned, so it has arrived
  }
  return values.before;
}

template <class T> bool compare(T a, unsigned how, T b) {
  const bool results[] = {a == b, a != b, a > b, a >= b, a < b, a <= b};
  return results[how];
}

inline bool holds(uint64_t value, unsigned size, unsigned condition, uint64_t wanted) {
  unsigned how = condition % 8, spare = 64 - 8 * size;
  if (condition & 16 && size == 4) return compare(hipx_san_value<float>(value), how, hipx_san_value<float>(wanted));
  if (condition & 16) return compare(hipx_san_value<double>(value), how, hipx_san_value<double>(wanted));
  if (condition & 8) return compare(int64_t(value << spare), how, int64_t(wanted << spare));
  return compare(value << spare, how, wanted << spare);
}

// A wait could have ended at the first release that met its condition, so it acquires no later one
// than it must. Otherwise a sender that has run ahead would hide that nothing holds it back.
inline uint64_t waited(Job& job, Thread& t, const Flag& flag, unsigned condition, uint64_t wanted, uint64_t seen) {
  Lock lock;
  auto meets = [&](uint64_t value) { return holds(value, flag.size, condition, wanted); };
  auto found = job.words.find(flag.home());
  const Word* word = found == job.words.end() || found->second.size != flag.size ? nullptr : &found->second;
  if (!word || word->history.empty() || word->newest().after != load(flag.pointer, flag.size) || !meets(word->newest().after)) {
    return acquire_newest(job, t, flag), seen;
  }
  auto is_known = [&](const Release& r) {
    const Stamp& s = r.via.stamp;
    return is_issued(job, Past(job, Cell::of(s.time, s.thread, r.via.site)), {t});
  };
  size_t count = word->history.size();
  while (count && meets(word->release(count).before) && !is_known(word->release(count))) count--;
  uint64_t value = count ? word->release(count).after : word->history[0].before;
  acquire_release(t, *word, word->release(count));
  acquire_puts(job, t, flag);
  return value;
}

}  // namespace san
