// What is wrong, and what is missing. Go puts it into words.
#pragma once

namespace san {

inline Party party(const Actor& a, uint32_t thread, uint32_t site) { return {site, a.pe, a.block, thread, a.kernel}; }
inline Party party(const Job& job, const Thread& t, uint32_t site) { return party(job.actors[t.block->actor], t.index, site); }

// Keeps one finding for each pair of sites.
inline void report(Job& job, const Finding& f) {
  Lock lock;
  for (uint32_t i = 1; i <= job.found; i++) {
    Finding& old = job.findings[i];
    bool same = (old.earlier.site == f.earlier.site && old.later.site == f.later.site) ||
                (old.earlier.site == f.later.site && old.later.site == f.earlier.site);
    if (!same || old.problem != f.problem) continue;
    if (old.missing == kWaveSync && f.missing == kBlockSync) old = f;  // __syncwarp would not be enough
    return;
  }
  if (job.found < 63) __atomic_store_n(&job.found, job.findings.add(f), __ATOMIC_RELEASE);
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
  if (past.actor.pe == job.actors[access.thread.block->actor].pe) {
    bool in_line = past.epoch.channel == access.channel && is_delivery(past.kind) && is_delivery(Kind(job.sites[access.site].kind));
    return in_line ? kFence : quiet;
  }
  if (among(between, kSync, kCollective)) return kQuietBeforeSync;
  if (!via.site || between == kBarrier || job.actors[via.stamp.actor].pe != past.actor.pe) return quiet;
  if (past.epoch.signal && between == kSignal) return kOwnSignal;
  if (is_delivery(past.kind) && via.channel == past.epoch.channel) return kFenceBeforeFlag;
  return on_default ? kQuietBeforeFlag : kContextQuietBeforeFlag;
}

// For an access that nothing orders before this one.
inline Missing missing_order(const Job& job, const Past& past, const Access& access, const Via& via) {
  const Thread& t = access.thread;
  const Actor& me = job.actors[t.block->actor];
  if (past.epoch.actor == t.block->actor) {
    return access.together ? kBlockSyncBeforeCall : past.cell.thread() / kWave == t.index / kWave ? kWaveSync : kBlockSync;
  }
  if (via.stamp.actor == past.epoch.actor && via.stamp.thread != past.cell.thread() && via.stamp.barrier == past.epoch.barrier) {
    return kBlockSyncBeforeFlag;
  }
  if (me.pe != past.actor.pe) return me.block == kHost || past.actor.block == kHost ? kHostBarrier : kSyncOfPEs;
  if (me.block == kHost || past.actor.block == kHost) return kHostSync;
  return me.launch == past.actor.launch && me.launch ? kGridSync : kStreamSync;
}

inline Missing missing(const Job& job, const Past& past, const Access& access, const Via& via) {
  if (is_remote_atomic(past.kind) && is_remote_atomic(Kind(job.sites[access.site].kind))) return kSameType;
  if (!is_issued(job, past, access)) return missing_order(job, past, access, via);
  if (is_deferred(past.kind)) return missing_completion(job, past, access, via);
  const Actor& me = job.actors[access.thread.block->actor];
  if (past.epoch.actor == access.thread.block->actor) return kBlockFence;
  return me.pe == past.actor.pe && me.block != kHost ? kDeviceFence : kSystemFence;
}

inline Finding race(const Job& job, const Past& past, const Access& access, const Object* o, uintptr_t address) {
  const Thread& t = access.thread;
  const Via& via = t.via.site ? t.via : t.block->via;
  Finding f = finding(kRace, party(job, t, access.site), o, address, 1);
  f.earlier = party(past.actor, past.cell.thread(), past.cell.site());
  f.missing = missing(job, past, access, via);
  f.via = via.site;
  return f;
}

}  // namespace san
