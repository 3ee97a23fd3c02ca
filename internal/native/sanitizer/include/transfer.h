// Puts, gets, signals and meetings, as rocSHMEM's contract has them. They serve kernels and the host.
#pragma once

namespace san {

// Only the first thread of a block can be the one that moves a single word.
inline bool is_shared_work(const Call& call, size_t bytes, unsigned flags) {
  return flags & HIPX_SAN_TOGETHER && bytes > 8 && call.thread().block->threads.size() > 1;
}

// Forgets the puts that no shadow still names.
inline void sweep_puts(Job& job) {
  if (job.puts.size() < 2 * job.puts_kept + 4096) return;
  auto is_gone = [](const Put& put) {
    for (size_t i = 0; i < put.words * Shadow::kCells; i++) {
      if (put.shadow[i / Shadow::kCells][i % Shadow::kCells].time() == put.via.stamp.time) return false;
    }
    return true;
  };
  job.puts.erase(std::remove_if(job.puts.begin(), job.puts.end(), is_gone), job.puts.end());
  job.puts_kept = job.puts.size();
}

struct Transfer {
  uint32_t channel;
  void* dest;
  const void* source;
  size_t bytes;
  unsigned flags;
};

// Signal is the number of the put's signal, or 0.
inline void put(Call call, const Transfer& p, uint32_t signal = 0) {
  if (!p.bytes) return;
  Worker& w = call.w;
  Job& job = w.job;
  Thread& t = call.thread();
  uintptr_t address = uintptr_t(p.dest);
  bool together = is_shared_work(call, p.bytes, p.flags);
  uint32_t type = together ? kByBlock : 0;
  uint32_t site = call.site(kPutDest, type), source_site = call.site(p.flags & HIPX_SAN_LATER ? kDeferredPutSource : kPutSource, type);
  Extent extent = locate_or_stop(w, address, p.bytes, site);
  // One word after a fence is most likely a flag, whose earlier values are worth keeping.
  bool is_flag = std::exchange(t.fenced, false) && !signal && (p.bytes == 4 || p.bytes == 8) && address % p.bytes == 0;
  uint64_t value = 0;
  if (is_flag) memcpy(&value, p.source, p.bytes);
  {
    Lock lock;  // or a sweep could come between the put's record and its shadow
    Time time = time_of_operation(job, *t.block, p.channel, signal);
    check(w, {t, source_site, time, p.channel, together}, p.source, p.bytes);
    check_in(w, {t, site, time, p.channel, together}, extent, address, p.bytes);
    Via via = {site, p.channel, stamp(t)};
    if (is_flag) {
      Values values = apply(t, p.dest, p.bytes, setting(value));
      return release_delivery(job, t, {p.dest, unsigned(p.bytes), extent}, values, time, via);
    }
    if (const Object* o = extent.object) {
      size_t first = o->index(address + extent.to_home), last = o->index(address + extent.to_home + p.bytes - 1);
      job.puts.push_back({via, known(t), o->shadow + first, last - first + 1});
      sweep_puts(job);
    }
  }
  memmove(p.dest, p.source, p.bytes);
}

inline void get(Call call, const Transfer& g) {
  Worker& w = call.w;
  Thread& t = call.thread();
  bool later = g.flags & HIPX_SAN_LATER, together = is_shared_work(call, g.bytes, g.flags);
  uint32_t type = together ? kByBlock : 0;
  Time time = later ? time_of_operation(w.job, *t.block, g.channel) : now(w.job, *t.block);
  check(w, {t, call.site(later ? kDeferredGetSource : kGetSource, type), time, g.channel, together}, g.source, g.bytes);
  check(w, {t, call.site(later ? kDeferredGetDest : kGetDest, type), time, g.channel, together}, g.dest, g.bytes);
  if (g.bytes) memmove(g.dest, g.source, g.bytes);
}

inline void deliver(Worker& w, const HeldSignal& s, bool adds) {
  Lock lock;
  Thread& t = *w.thread;
  Time time = time_of_operation(w.job, *t.block, s.via.channel);
  check_in(w, {t, s.via.site, time, s.via.channel}, s.extent, uintptr_t(s.word), 8);
  Values values = apply(t, s.word, 8, adds ? adding(s.value) : setting(s.value));
  release_delivery(w.job, t, {s.word, 8, s.extent}, values, time, s.via, s.number);
}

// Puts with no fence between them may arrive in any order, but here they would always arrive as
// issued, and a receiver that takes a count for "the first ones are here" would look right. So
// signals that add are held until their thread next synchronizes, and then delivered last first.
inline void deliver_held(Worker& w) {
  for (; !w.held.empty(); w.held.pop_back()) deliver(w, w.held.back(), true);
}

inline void put_signal(Call call, const Transfer& p, void* word, uint64_t value) {
  constexpr size_t kMostHeld = 16;
  Worker& w = call.w;
  uint32_t site = call.site(kSignal, type_of(8, 0)), number = __atomic_add_fetch(&w.job.signal_count, 1, __ATOMIC_RELAXED);
  Extent extent = locate_or_stop(w, uintptr_t(word), 8, site);
  put(call, p, number);
  now(w.job, *call.thread().block);  // a stamp needs a time, and the put may be empty
  HeldSignal signal = {{site, p.channel, stamp(call.thread())}, number, word, extent, value};
  if (!(p.flags & HIPX_SAN_ADDS)) return deliver_held(w), deliver(w, signal, false);
  w.held.push_back(signal);
  if (w.held.size() == kMostHeld) deliver_held(w);
}

// Comes before all that changes what the running thread knows, or lets another thread run.
inline void settle(Worker& w) {
  deliver_held(w);
  settle_store(w);
  settle_guess(w);
  settle_load(w);
  __atomic_store_n(&w.latest.load, 0, __ATOMIC_RELEASE);
  __atomic_store_n(&w.latest.store, 0, __ATOMIC_RELEASE);
}

// A collective is a read of its source and a write of its destination by its caller.
inline void operand(Call call, const void* address, size_t bytes, unsigned flags) {
  bool together = is_shared_work(call, bytes, flags);
  Access access = call.access(flags & HIPX_SAN_READS ? kCollectiveSource : kCollectiveDest, together ? kByBlock : 0);
  access.together = together;
  check(call.w, access, address, bytes);
}

// Joins what the thread knows into its round of a meeting, unless it only receives there.
inline void arrive(Call call, Knowledge& round, int how) {
  Lock lock;
  Thread& t = call.thread();
  t.meeting = &round;
  Knowledge before = t.own;
  if (how != HIPX_SAN_RECEIVE) release_into(call.w.job, t, round);
  // The release takes in the barrier that our _wg calls start with, which must not order the operands.
  if (how == HIPX_SAN_CONTRIBUTE) t.own = before;
  t.via = {call.site(how == HIPX_SAN_SYNC ? kSync : how == HIPX_SAN_BARRIER || how == HIPX_SAN_GRID ? kBarrier : kCollective)};
}

// A PE's kernels must enter a team's barriers and collectives one after the other.
inline void check_entry(Call call, Meeting& meeting) {
  Job& job = call.w.job;
  Access access = call.access(kCollective);
  Cell last = std::exchange(meeting.entries[call.pe()], access.cell());
  if (!last.bits || is_issued(job, Past(job, last), access)) return;
  report(job, {kCrowded, 0, party(Past(job, last).actor, last.thread(), last.site()), party(job, call.thread(), access.site)});
}

inline void depart(Thread& t) {
  Lock lock;
  if (t.meeting) learn(t).join(*std::exchange(t.meeting, nullptr));
}

}  // namespace san
