// The check of one access: where it lies, and whether it races with those in the shadow.
#pragma once

namespace san {

struct Launch;

// A put's signal that is held back. See transfer.h.
struct HeldSignal {
  Via via;
  uint32_t number;
  void* word;
  Extent extent;
  uint64_t value;
};

// An OS thread that runs blocks, or one call from the host.
struct Worker {
  Job& job;
  Thread* thread = nullptr;  // that is running
  uint32_t label = 0;        // of a call from the host
  Launch* launch = nullptr;
  uint32_t program = 0;
  uintptr_t code = 0, code_size = 0, stacks = 0, stacks_size = 0;
  std::vector<Object> shared;
  uintptr_t shared_begin = 0, shared_size = 0;  // a range that has them all
  const void* polled = nullptr;  // the flag that the running thread last accessed, if it has accessed nothing since
  uint64_t polls = 0;            // repeated accesses to a flag, in this round of the block's threads

  // What the running thread has left to do, because a hook comes before its access.
  struct {
    const void* word;
    unsigned size;
  } loading = {};  // a volatile word, to acquire from
  struct {
    const uint64_t* word;  // null if there is none
    uint64_t before, bits;
    bool across_blocks;
    Finding race;
    const Shadow* shadow;
    unsigned mask;
  } storing = {};  // a race, unless the store leaves those bits of the word as they are
  struct {
    bool is_open;
    Finding race;
  } guessing = {};  // a race, unless a compare-and-swap of the word follows the load
  struct {
    uint32_t site;
    const void* word;
  } zeroed = {};  // by the block's last store of a zero that another block had stored too
  Latest latest = {};
  std::vector<HeldSignal> held;

  uint32_t generation = 0, evictions = 0, next_extent = 0;
  Extent extents[8] = {};
};

// The shared variables lie far apart, so an address this near to one has strayed from it.
constexpr size_t kNearShared = 32 << 10;

inline bool locate_shared(Worker& w, uintptr_t address, size_t size, Located* found) {
  if (address - w.shared_begin >= w.shared_size) return false;
  Object* near = nullptr;
  for (Object& o : w.shared) {
    if (address - o.begin < o.size) {
      if (o.label && !o.shadow && !o.make_shadow()) w.job.give_up(), o.label = 0;
      Extent e = {o.begin, o.begin + o.size, o.label ? &o : nullptr};
      return *found = {e, o.label && !e.has(address, size)}, true;
    }
    if (o.label && address + kNearShared - o.begin < o.size + 2 * kNearShared) near = &o;
  }
  *found = near ? Located{{near->begin, near->begin + near->size, near}, true} : Located{{address, address + size}};
  return true;
}

inline Located locate(Worker& w, uintptr_t address, size_t size) {
  if (w.generation != w.job.memory.generation()) {
    w.generation = w.job.memory.generation();
    for (Extent& e : w.extents) e = {};
  }
  for (const Extent& e : w.extents) {
    if (e.has(address, size)) return {e};
  }
  Located found;
  if (!locate_shared(w, address, size, &found)) {
    Lock lock;
    found = w.job.memory.locate(address, size);
  }
  if (!found.bad) w.extents[w.next_extent++ % std::size(w.extents)] = found.extent;
  return found;
}

// Returns the extent of an access. If the access is bad, it reports that, and a kernel goes no further.
inline Extent locate_or_stop(Worker& w, uintptr_t address, size_t size, uint32_t site) {
  Located found = locate(w, address, size);
  if (!found.bad) return found.extent;
  const Object* o = found.extent.object;
  Problem problem = o && o->freed && found.extent.has(address, 1) ? kUseAfterFree : kOutOfBounds;
  report(w.job, finding(problem, party(w.job, *w.thread, site), o, address + found.extent.to_home, size));
  if (w.launch) hipx_refuse_access();
  return {};
}

// Another block may store to the word at any moment, so a change of its value is put down to that one.
inline void blame_other_block(Worker& w) {
  auto& s = w.storing;
  const Actor& me = w.job.actors[w.thread->block->actor];
  for (int i = 0; i < Shadow::kCells; i++) {
    Cell cell = (*s.shadow)[i];
    if (cell.site() != s.race.later.site || !(cell.mask() & s.mask) || s.race.earlier.block != me.block) continue;
    const Actor& other = Past(w.job, cell).actor;
    if (other.launch != me.launch || &other == &me) continue;
    s.race.earlier = party(other, cell.thread(), cell.site());
    s.race.missing = kGridSync;
  }
}

// Whether another block is in the midst of a store to the word, of which the shadow may have lost the record.
inline bool has_rival(const Worker& w) {
  Lock lock;
  return std::any_of(w.job.latest.begin(), w.job.latest.end(), [&](const auto& block) {
    return block.second != &w.latest && __atomic_load_n(&block.second->store, __ATOMIC_ACQUIRE) / 8 == uintptr_t(w.storing.word) / 8;
  });
}

// Blocks that agree on zeroes all over a buffer are more likely to have a wrong index and no data,
// as in out[threadIdx.x] = in[i], than to be clearing a flag.
SLOW void judge_store(Worker& w) {
  auto& s = w.storing;
  uint64_t after = *s.word & s.bits;
  bool is_race = after != (s.before & s.bits);
  if (s.across_blocks && !after) {
    is_race |= w.zeroed.site == s.race.later.site && w.zeroed.word != s.word;
    w.zeroed = {s.race.later.site, s.word};
  }
  if (is_race) {
    bool is_unsure = has_rival(w);
    blame_other_block(w);
    if (!is_unsure || s.race.earlier.block != s.race.later.block) report(w.job, s.race);
  }
  s.word = nullptr;
}

FAST void settle_store(Worker& w) {
  if (w.storing.word) judge_store(w);
}

FAST void settle_guess(Worker& w) {
  if (w.guessing.is_open) w.guessing.is_open = false, report(w.job, w.guessing.race);
}

// Whether a plain access of another block is the last that its thread has begun.
inline bool is_under_way(const Worker& w, const Past& past, uintptr_t address) {
  if (past.epoch.actor == w.thread->block->actor) return false;
  Lock lock;
  auto block = w.job.latest.find(past.epoch.actor);
  if (block == w.job.latest.end()) return false;
  return __atomic_load_n(past.kind == kLoad ? &block->second->load : &block->second->store, __ATOMIC_ACQUIRE) / 8 == address / 8;
}

// Two kinds of unordered access are sound on a GPU, and kernels rely on them. What the thread does
// next tells whether this is one:
//  - The threads of a launch store one value by one statement, as in "found = true".
//  - A load gives a loop of atomicCAS its first guess, which the swap then checks.
SLOW void on_race(Worker& w, const Past& past, const Access& access, const Object& o, uintptr_t word, unsigned mask) {
  Job& job = w.job;
  uintptr_t address = word + __builtin_ctz(mask);
  Kind kind = Kind(job.sites[access.site].kind);
  uint32_t actor = access.thread.block->actor;
  if (w.launch && kind == kStore && past.cell.site() == access.site && past.actor.launch == job.actors[actor].launch) {
    if (is_under_way(w, past, address)) return;  // the word may not have the other's value yet
    if (!w.storing.word) {
      const uint64_t* p = reinterpret_cast<const uint64_t*>(word);
      uint64_t bits = 0;
      for (int i = 0; i < 8; i++) reinterpret_cast<uint8_t*>(&bits)[i] = mask >> i & 1 ? 0xff : 0;
      w.storing = {p, *p, bits, false, race(job, past, access, &o, address), &o.shadow[o.index(word)], mask};
      blame_other_block(w);  // now, since this store may displace it
    }
    w.storing.across_blocks |= past.epoch.actor != actor;
  } else if (w.launch && kind == kLoad && past.kind == kAtomicStore) {
    w.guessing = {true, race(job, past, access, &o, address)};
  } else if (kind != kAtomicStore || past.kind != kLoad || !is_under_way(w, past, address)) {
    report(job, race(job, past, access, &o, address));
  }
}

// Comes before a compare-and-swap. If the thread has just loaded the word, that load is forgotten.
inline void accept_guess(Worker& w, uintptr_t address, size_t size) {
  Extent extent = locate(w, address, size).extent;
  if (!extent.object || !extent.has(address, size) || w.latest.load != address + extent.to_home) return;
  Lock lock;
  Shadow& shadow = extent.object->shadow[extent.object->index(w.latest.load)];
  for (int i = 0; i < Shadow::kCells; i++) {
    Cell cell = shadow[i];
    bool is_own = cell.time() == w.thread->block->now && cell.thread() == w.thread->index;
    if (is_own && w.job.sites[cell.site()].kind == kLoad) shadow.set(i, {});
  }
  w.guessing.is_open = false;
}

// Checks an access to some bytes of a word against those before it, and records it.
FAST void check_word(Worker& w, const Access& access, const Object& o, uintptr_t word, unsigned mask) {
  Job& job = w.job;
  Shadow& shadow = o.shadow[o.index(word)];
  const Site& site = job.sites[access.site];
  Kind kind = Kind(site.kind);
  Cell cell = access.cell().with(mask);
  int slot = -1, empty = -1, read = -1;
  for (int i = 0; i < Shadow::kCells; i++) {
    Cell old = shadow[i];
    if (!old.bits) {
      empty = empty < 0 ? i : empty;
      continue;
    }
    if (old.same_access(cell) && slot < 0) {
      slot = i, cell = cell.with(cell.mask() | old.mask());
      continue;
    }
    const Site& old_site = job.sites[old.site()];
    if (!is_write(Kind(old_site.kind)) && (read < 0 || w.evictions >> i & 1)) read = i;
    unsigned common = old.mask() & mask;
    if (!common) continue;
    Past past(job, old);
    bool before = !is_deferred(past.kind) && plainly_before(job, past, access);
    if (!before && conflict(old_site, site)) {
      uintptr_t address = word + __builtin_ctz(common);
      before = happens_before(job, past, access, o.pe, address);
      if (!before) on_race(w, past, access, o, word, common);
    }
    // An access makes an earlier one needless if it races with all that the earlier would.
    bool wider = common == old.mask() && (is_write(kind) || !is_write(past.kind)) && (!is_atomic(kind) || past.kind == kind);
    if (!before || !wider) continue;
    if (slot < 0) slot = i;
    else shadow.set(i, {});
  }
  if (slot < 0) slot = empty >= 0 ? empty : (w.evictions++, read >= 0 ? read : w.evictions % Shadow::kCells);
  shadow.set(slot, cell);
}

// Notes which bytes of __shared__ memory get a value, and returns whether any had one.
FAST bool track_values(const Object& o, uintptr_t begin, uintptr_t end, bool writes) {
  bool any = false;
  for (uintptr_t word = begin & -8; word < end; word += 8) {
    unsigned mask = mask_in(word, begin, end);
    any |= o.written[o.index(word)] & mask;
    if (writes) o.written[o.index(word)] |= mask;
  }
  return any;
}

SLOW void on_unwritten(Worker& w, uint32_t site, const Object& o, uintptr_t address, size_t size) {
  report(w.job, finding(kUnwritten, party(w.job, *w.thread, site), &o, address, size));
}

// A struct with padding is copied whole, so a read is bad only if none of its bytes has a value.
FAST void check_in(Worker& w, const Access& access, const Extent& extent, uintptr_t address, size_t size) {
  if (!extent.object) return;
  const Object& o = *extent.object;
  Kind kind = Kind(w.job.sites[access.site].kind);
  uintptr_t begin = address + extent.to_home, end = begin + size;
  if (o.written && !track_values(o, begin, end, is_write(kind)) && !is_write(kind)) on_unwritten(w, access.site, o, begin, size);
  if (is_plain_store(kind)) access.thread.block->stored = true;
  for (uintptr_t word = begin & -8; word < end; word += 8) check_word(w, access, o, word, mask_in(word, begin, end));
}

// Stacks are reused, and no other thread can reach one. So an access there is checked only against
// the thread's own operations that go on after their calls.
SLOW void check_on_stack(Worker& w, const Access& access, uintptr_t address, size_t size) {
  constexpr size_t kMost = 64;
  Job& job = w.job;
  std::vector<OnStack>& pending = access.thread.on_stack;
  size_t kept = 0;
  for (const OnStack& other : pending) {
    Past past(job, other.cell);
    if (is_complete(job, known(access.thread), past)) continue;
    if (other.begin < address + size && address < other.end && conflict(job.sites[other.cell.site()], job.sites[access.site])) {
      report(job, race(job, past, access, nullptr, 0));
    }
    pending[kept++] = other;
  }
  pending.resize(kept);
  if (is_deferred(Kind(job.sites[access.site].kind)) && kept < kMost) pending.push_back({address, address + size, access.cell()});
}

// Checks an access, and returns its extent.
inline Extent check(Worker& w, const Access& access, const void* pointer, size_t size) {
  uintptr_t address = uintptr_t(pointer);
  if (!size) return {};
  if (address - w.stacks < w.stacks_size) return check_on_stack(w, access, address, size), Extent{};
  Extent extent = locate_or_stop(w, address, size, access.site);
  check_in(w, access, extent, address, size);
  return extent;
}

// A call into the sanitizer, and where it came from.
struct Call {
  Worker& w;
  void* const* frame;  // of the function that the kernel called; null for the host

  uint32_t site(Kind kind, uint32_t type = 0) const;
  Thread& thread() const { return *w.thread; }
  int pe() const { return w.job.actors[thread().block->actor].pe; }
  Access access(Kind kind, uint32_t type = 0) const { return {thread(), site(kind, type), now(w.job, *thread().block)}; }
};

// The helper that makes an access may be a library's, so a site has its callers too.
inline uint32_t Call::site(Kind kind, uint32_t type) const {
  Site site = {kind, type, w.program, w.label};
  uint64_t hash = mix(kind, type);
  void* const* f = frame;
  for (int i = 0; f && i < kFrames && uintptr_t(f[1]) - w.code < w.code_size; i++) {
    site.frames[i] = uintptr_t(f[1]) - w.code - 1;
    hash = mix(hash, site.frames[i]);
    f = uintptr_t(f[0]) - w.stacks < w.stacks_size ? static_cast<void* const*>(f[0]) : nullptr;
  }
  if (!frame) return w.job.sites.intern(site);
  static PER_THREAD struct {
    uint64_t hash;
    uint32_t id;
  } recent[64];  // a worker's thread serves one launch
  auto& entry = recent[hash % std::size(recent)];
  if (entry.hash != hash || !entry.id) entry = {hash, w.job.sites.intern(site)};
  return entry.id;
}

}  // namespace san
