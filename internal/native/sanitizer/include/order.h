// Happens-before: what a thread knows, how it adds to that, and whether that covers an access.
#pragma once

namespace san {

FAST const Knowledge& known(const Thread& t) { return t.own.empty() ? t.block->knowledge : t.own; }

// Returns the thread's knowledge, to be changed under the lock.
inline Knowledge& learn(Thread& t) {
  if (t.own.empty()) t.own = t.block->knowledge;
  t.block->learned = true;
  return t.own;
}

// Returns the time of an access that is over when its call returns.
FAST Time now(Job& job, Block& b) {
  if (!b.now) b.now = b.last = job.add(job.epochs, {b.actor, b.barrier});
  return b.now;
}

// Returns a time for one operation that goes on after its call.
inline Time time_of_operation(Job& job, Block& b, uint32_t channel, uint32_t signal = 0) {
  b.now = 0;
  return b.last = job.add(job.epochs, {b.actor, b.barrier, channel, signal});
}

// Ends the block's present time, so that what a thread releases does not cover its later accesses.
inline Time close_time(Block& b) { return b.now = 0, b.last; }

inline Stamp stamp(Thread& t) {
  Block& b = *t.block;
  return {b.actor, t.index, close_time(b), b.wave[t.index / kWave], b.barrier};
}

// Adds to a lane all that a thread has done, and what its block and its wavefront did before they met it.
inline void enter(Job& job, Knowledge& k, Lane lane, const Stamp& s) {
  Actor& a = job.actors[s.actor];
  if (!a.first_key) __atomic_store_n(&a.first_key, job.new_keys(a.keys()), __ATOMIC_RELAXED);
  k.raise(lane, a.first_key, s.barrier);
  if (s.wave > s.barrier) k.raise(lane, a.first_key + 1 + s.thread / kWave, s.wave);
  if (s.time > std::max(s.wave, s.barrier)) k.raise(lane, a.first_key + 1 + a.waves() + s.thread, s.time);
}

FAST bool covers(Clock clock, const Actor& a, uint32_t thread, Time time) {
  if (!clock.root) return false;
  if (clock[a.stream_key] >= time) return true;
  uint32_t key = __atomic_load_n(&a.first_key, __ATOMIC_RELAXED);
  return key && (clock[key] >= time || clock[key + 1 + a.waves() + thread] >= time || clock[key + 1 + thread / kWave] >= time);
}

// A fence is cumulative: it carries on what narrower fences have made visible to its thread. Those
// of another block, or of another device, have made nothing visible to it.
inline void widen(Knowledge& k, Lane lane, const Actor& a) {
  if (lane != kBlockFenced && a.first_key) k.extend(lane, kBlockFenced, a.first_key, int64_t(a.first_key) + a.keys());
  if (lane == kSystemFenced || lane == kPublished) k.extend(lane, kDeviceFenced + a.pe);
}

inline void fence_stores(Job& job, Thread& t, int scope) {
  Lock lock;
  const Actor& a = job.actors[t.block->actor];
  Lane lane = scope == HIPX_SAN_BLOCK ? kBlockFenced : scope == HIPX_SAN_DEVICE ? kDeviceFenced + a.pe : kSystemFenced;
  t.block->fenced = true;
  if (t.block->stored) enter(job, learn(t), lane, stamp(t));
  widen(learn(t), lane, a);
}

// A quiet or a fence of rocSHMEM acts on all the channel's operations that its thread knows to be issued.
inline void order_channel(Job& job, Thread& t, uint32_t channel, bool completes) {
  Lock lock;
  fence_stores(job, t, HIPX_SAN_SYSTEM);
  enter(job, learn(t), kIssued, stamp(t));
  learn(t).extend(completes ? job.channels[channel].done : job.channels[channel].fenced, kIssued);
  t.fenced = true;
}

// Adds what a thread releases by a barrier or a launch.
inline void release_into(Job& job, Thread& t, Knowledge& to) {
  fence_stores(job, t, HIPX_SAN_SYSTEM);
  enter(job, learn(t), kIssued, stamp(t));
  to.join(known(t));
}

// Adds what a put or a remote atomic tells whoever reads it.
inline void add_delivery(Job& job, Knowledge& k, const Via& from, bool stored) {
  const Channel& channel = job.channels[from.channel];
  enter(job, k, kIssued, from.stamp);
  if (stored) enter(job, k, kPublished, from.stamp);
  widen(k, kPublished, job.actors[from.stamp.actor]);
  for (const Channel* c = &channel; c; c = c->wider) k.extend(channel.landed, c->fenced);
}

// The access in hand.
struct Access {
  Thread& thread;
  uint32_t site;
  Time time;
  uint32_t channel = 0;
  // The whole block makes it. Any of its threads may then be the one that moves a given byte.
  bool together = false;

  Cell cell() const { return Cell::of(time, thread.index, site); }
};

// An earlier access.
struct Past {
  Cell cell;
  Kind kind;
  const Epoch& epoch;
  const Actor& actor;

  FAST Past(const Job& job, Cell cell)
      : cell(cell), kind(Kind(job.sites[cell.site()].kind)), epoch(job.epochs[cell.time()]), actor(job.actors[epoch.actor]) {}
  FAST bool in(Clock clock) const { return covers(clock, actor, cell.thread(), cell.time()); }
};

// Whether the order of a thread's own code, of its block's barriers or of its stream puts an access first.
FAST bool plainly_before(const Job& job, const Past& past, const Access& access) {
  const Thread& t = access.thread;
  const Block& b = *t.block;
  Time time = past.cell.time();
  if (past.epoch.actor != b.actor) return time <= b.start && past.actor.stream_key == job.actors[b.actor].stream_key;
  if (access.together) {  // the last barrier is the library's own, and all since then is this call's
    return time <= b.previous_barrier || time > b.met || (past.actor.threads <= kWave && time <= b.wave[0]);
  }
  uint32_t other = past.cell.thread();
  return other == t.index || time <= b.barrier || (other / kWave == t.index / kWave && time <= b.wave[other / kWave]);
}

inline bool is_issued(const Job& job, const Past& past, const Access& access) {
  return plainly_before(job, past, access) || past.in(known(access.thread)[kIssued]);
}

inline bool is_visible(const Job& job, const Knowledge& k, const Past& past, const Block& to, int home) {
  const Actor& me = job.actors[to.actor];
  bool same_device = me.pe == past.actor.pe && me.block != kHost;
  return past.in(k[kSystemFenced]) || (same_device && past.in(k[kDeviceFenced + me.pe])) ||
         (past.epoch.actor == to.actor && past.in(k[kBlockFenced])) || (home == past.actor.pe && past.in(k[kPublished]));
}

inline bool is_complete(const Job& job, const Knowledge& k, const Past& past) {
  const Channel& channel = job.channels[past.epoch.channel];
  for (const Channel* c = &channel; c; c = c->wider) {
    if (past.in(k[c->done])) return true;
  }
  if (among(past.kind, kDeferredGetSource, kDeferredGetDest)) return false;  // no fence orders a get
  return past.in(k[channel.landed]) || (past.epoch.signal && k[kSignalled][past.epoch.signal]);
}

inline bool has_taken_effect(const Job& job, const Knowledge& k, const Past& past, const Block& to, int home) {
  if (is_deferred(past.kind)) return is_complete(job, k, past);
  return past.in(k[kIssued]) && (!is_plain_store(past.kind) || is_visible(job, k, past, to, home));
}

inline bool is_fenced_before(const Job& job, const Past& past, const Access& access) {
  if (past.epoch.channel != access.channel || !is_delivery(past.kind) || !is_delivery(Kind(job.sites[access.site].kind))) return false;
  for (const Channel* c = &job.channels[access.channel]; c; c = c->wider) {
    if (past.in(known(access.thread)[c->fenced])) return true;
  }
  return false;
}

// Calls a function with each Word that has some of the bytes from an address on.
template <class F> void each_word(Job& job, uintptr_t address, size_t size, F f) {
  for (auto w = job.words.lower_bound(address & -8); w != job.words.end() && w->first < address + size; ++w) {
    if (w->first + w->second.size > address) f(w->second);
  }
}

// Whoever has read a word knows that the writes to it have arrived.
inline bool was_seen(Job& job, const Past& past, const Thread& t, uintptr_t address) {
  Clock seen = known(t)[kSeen];
  if (!seen.root || !is_delivery(past.kind)) return false;
  Lock lock;
  bool found = false;
  each_word(job, address, 1, [&](const Word& w) { found |= seen[w.number] >= past.cell.time(); });
  return found;
}

// Whether some wavefront may not have done its part of a transfer that the first thread made for its block.
inline bool may_lag(const Job& job, const Past& past, const Access& access) {
  const Thread& t = access.thread;
  Time time = past.cell.time();
  bool is_own = past.epoch.actor == t.block->actor;
  if (!is_deferred(past.kind) || job.sites[past.cell.site()].type != kByBlock || past.epoch.signal) return false;
  if (access.together || (is_own && time <= t.block->barrier)) return false;
  for (uint32_t first = 0; first < past.actor.threads; first += kWave) {
    if (!(is_own && first / kWave == t.index / kWave) && !covers(known(t)[kIssued], past.actor, first, time)) return true;
  }
  return false;
}

// Whether an earlier access to the byte at an address of a PE happens before this one.
SLOW bool happens_before(Job& job, const Past& past, const Access& access, int home, uintptr_t address) {
  const Thread& t = access.thread;
  Block& b = *t.block;
  if (may_lag(job, past, access)) return was_seen(job, past, t, address);
  Cell& remembered = b.ordered[past.cell.time() % std::size(b.ordered)];
  if (remembered.same_access(past.cell)) return true;
  if (has_taken_effect(job, b.knowledge, past, b, home)) {
    if (!is_plain_store(past.kind) || home == past.actor.pe) remembered = past.cell;
    return true;
  }
  if (!t.own.empty() && has_taken_effect(job, t.own, past, b, home)) return true;
  return is_deferred(past.kind) && (is_fenced_before(job, past, access) || was_seen(job, past, t, address));
}

}  // namespace san
