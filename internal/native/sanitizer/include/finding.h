// What is wrong, and what is missing. Go puts it into words.
#pragma once

namespace san {

inline Party party(const Actor& a, uint32_t thread, uint32_t site) { return {site, a.pe, a.block, thread, a.kernel}; }
inline Party party(const Job& job, const Thread& t, uint32_t site) { return party(job.actors[t.block->actor], t.index, site); }

// Whether a remedy does all that another does, and more. A report names the one that is enough for all threads.
inline bool is_wider(uint32_t a, uint32_t b) {
  return (a == kBlockSync && b == kWaveSync) || (a == kGridSync && (b == kWaveSync || b == kBlockSync)) ||
         (a == kFenceBeforeFlag && b == kQuiet) || (a == kDeviceFence && b == kBlockFence) ||
         (a == kSystemFence && (b == kBlockFence || b == kDeviceFence));
}

// Keeps one finding for each pair of sites.
inline void report(Job& job, const Finding& f) {
  Lock lock;
  if (job.exhausted) return;
  for (uint32_t i = 1; i <= job.found; i++) {
    Finding& old = job.findings[i];
    bool same = (old.earlier.site == f.earlier.site && old.later.site == f.later.site) ||
                (old.earlier.site == f.later.site && old.later.site == f.earlier.site);
    if (!same || old.problem != f.problem) continue;
    if (is_wider(f.missing, old.missing)) old = f;
    return;
  }
  if (job.found < kMostFindings) __atomic_store_n(&job.found, job.findings.add(f), __ATOMIC_RELEASE);
}

inline Finding finding(Problem problem, Party by, const Object* o, uintptr_t home_address, size_t bytes) {
  Finding f = {problem, 0, {}, by};
  if (o) f.object = o->label, f.freed = o->freed, f.pe = o->pe, f.offset = home_address - o->begin, f.object_size = o->size;
  f.bytes = bytes;
  return f;
}

// For an operation that is known to be issued, and not to be complete.
inline Missing missing_completion(const Job& job, const Past& past, const Access& access, const Via& via) {
  Kind between = Kind(job.sites[via.site].kind);
  int context = job.channels[past.epoch.channel].context;
  bool on_default = context == 0 || context == -1;
  Missing quiet = on_default ? kQuiet : kContextQuiet;
  if (via.site == past.cell.site() && via.stamp.time == past.cell.time()) return kWholePut;
  bool is_own = past.epoch.actor == access.thread.block->actor && past.cell.thread() == access.thread.index;
  bool by_flag = !is_own && via.channel && via.stamp.time >= past.cell.time();
  if (past.actor.pe == job.actors[access.thread.block->actor].pe && !by_flag) {
    bool in_line = past.epoch.channel == access.channel && is_delivery(past.kind) && is_delivery(Kind(job.sites[access.site].kind));
    return in_line ? kFence : quiet;
  }
  if (among(between, kSync, kCollective)) return kQuietBeforeSync;
  if (!via.site || between == kBarrier || job.actors[via.stamp.actor].pe != past.actor.pe) return quiet;
  if (past.epoch.signal && between == kSignal) return kOwnSignal;
  if (is_delivery(past.kind) && via.channel == past.epoch.channel) return kFenceBeforeFlag;
  return on_default ? kQuietBeforeFlag : kContextQuietBeforeFlag;
}

// Whether a thread's load or store has gone ahead while another thread of its block waits.
inline bool passes_wait(const Actor& a, Kind kind, uint32_t thread, Time barrier) {
  return among(kind, kLoad, kStore) && a.waiter && a.waiter != thread + 1 && a.waiter_barrier == barrier;
}

// Whether a thread of an access's block has released to this one, between the same two barriers.
inline bool has_heard_from(const Job& job, const Past& past, uint32_t thread, const Thread& t) {
  const Actor& a = past.actor;
  Time time = a.first_key ? known(t)[kIssued][a.first_key + 1 + a.waves() + thread] : 0;
  return time && job.epochs[time].barrier == past.epoch.barrier;
}

inline bool has_heard_from_block(const Job& job, const Past& past, const Thread& t) {
  for (uint32_t i = 0; i < past.actor.threads; i++) {
    if (i != past.cell.thread() && has_heard_from(job, past, i, t)) return true;
  }
  return false;
}

// For an access that nothing orders before this one.
inline Missing missing_order(const Job& job, const Past& past, const Access& access, const Via& via) {
  const Thread& t = access.thread;
  const Actor& me = job.actors[t.block->actor];
  if (past.epoch.actor == t.block->actor) {
    return access.together ? kBlockSyncBeforeCall : past.cell.thread() / kWave == t.index / kWave ? kWaveSync : kBlockSync;
  }
  if (via.site && has_heard_from_block(job, past, t)) {
    return has_heard_from(job, past, past.cell.thread(), t) ? kLaterFlag : kBlockSyncBeforeFlag;
  }
  if (me.block == kHost || past.actor.block == kHost) return me.pe == past.actor.pe ? kHostSync : kHostBarrier;
  if (me.pe != past.actor.pe) {
    bool passed = passes_wait(me, Kind(job.sites[access.site].kind), t.index, t.block->barrier) ||
                  passes_wait(past.actor, past.kind, past.cell.thread(), past.epoch.barrier);
    return passed ? kSyncOfPEsPastWait : kSyncOfPEs;
  }
  return me.launch == past.actor.launch && me.launch ? kGridSync : kStreamSync;
}

// Whether the access would be safe in another thread of the block, such as the one that has waited.
inline bool is_safe_for_another(const Job& job, const Past& past, const Block& b, int home) {
  auto suffices = [&](const Knowledge& k) { return !k.empty() && has_taken_effect(job, k, past, b, home); };
  if (!b.learned || (past.epoch.actor == b.actor && !is_deferred(past.kind))) return false;
  return suffices(b.of_ended_threads) || std::any_of(b.threads.begin(), b.threads.end(), [&](const Thread& t) { return suffices(t.own); });
}

inline Missing missing(const Job& job, const Past& past, const Access& access, const Via& via, int home) {
  if (is_remote_atomic(past.kind) && is_remote_atomic(Kind(job.sites[access.site].kind))) return kSameType;
  if (may_lag(job, past, access) && is_complete(job, known(access.thread), past)) return kBlockSyncAfterCall;
  bool issued = is_issued(job, past, access);
  if ((!issued || past.epoch.actor == access.thread.block->actor) && is_safe_for_another(job, past, *access.thread.block, home)) {
    return kBlockSyncAfterWait;
  }
  if (!issued) return missing_order(job, past, access, via);
  if (is_deferred(past.kind)) return missing_completion(job, past, access, via);
  const Actor& me = job.actors[access.thread.block->actor];
  // In "if (first) *sum = 0; atomicAdd(sum, x);" the word is no flag, and a fence would only hide the race.
  bool is_own_flag = among(Kind(job.sites[access.site].kind), kAtomicLoad, kAtomicStore) && me.launch && me.launch == past.actor.launch;
  if (past.epoch.actor == access.thread.block->actor) return is_own_flag ? kBlockSync : kBlockFence;
  if (is_own_flag) return kGridSync;
  return me.pe == past.actor.pe && me.block != kHost ? kDeviceFence : kSystemFence;
}

inline Finding race(const Job& job, const Past& past, const Access& access, const Object* o, uintptr_t address) {
  const Thread& t = access.thread;
  const Via& via = t.via.site ? t.via : t.block->via;
  Finding f = finding(kRace, party(job, t, access.site), o, address, 1);
  f.earlier = party(past.actor, past.cell.thread(), past.cell.site());
  f.missing = missing(job, past, access, via, o ? o->pe : -1);
  f.via = via.site;
  return f;
}

}  // namespace san
