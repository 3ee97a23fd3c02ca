// The kinds of access, and the places in the code that make them.
#pragma once

namespace san {

#include "enums.h"  // Kind, Problem and Missing, from the tables in words.go

template <class... K> constexpr bool among(Kind kind, K... kinds) { return ((uint64_t(1) << kinds) | ...) >> kind & 1; }

// A plain store takes effect for another thread only by a fence.
constexpr bool is_plain_store(Kind k) { return among(k, kStore, kGetDest, kCollectiveDest, kFree); }
// Rocshmem's atomics.
constexpr bool is_remote_atomic(Kind k) { return among(k, kFetch, kUpdate, kPostedUpdate, kSignal); }
constexpr bool is_atomic(Kind k) { return is_remote_atomic(k) || among(k, kAtomicLoad, kAtomicStore); }
// These go on after their call has returned.
constexpr bool is_deferred(Kind k) {
  return among(k, kPutDest, kDeferredPutSource, kDeferredGetSource, kDeferredGetDest, kPostedUpdate, kSignal);
}
// These are what rocshmem_fence orders.
constexpr bool is_delivery(Kind k) { return k == kPutDest || is_remote_atomic(k); }
constexpr bool is_write(Kind k) {
  return is_plain_store(k) || among(k, kAtomicStore, kPutDest, kDeferredGetDest, kUpdate, kPostedUpdate, kSignal);
}

constexpr int kFrames = 10, kSiteBits = 14;
// The type of an access that a whole block makes. Package sanitizer has it in Go.
constexpr uint32_t kByBlock = 1;

// One kind of access from one place. Package sanitizer has the same structure in Go.
struct Site {
  uint32_t kind;
  uint32_t type;             // of a remote atomic: its size, and whether it is floating-point. Else 0 or kByBlock
  uint32_t program;          // a label, or 0 for a call from the host
  uint32_t label;            // of a call from the host
  uint32_t frames[kFrames];  // offsets in the program: an instruction, then its callers
};

// Whether two accesses to one byte must be ordered.
FAST bool conflict(const Site& a, const Site& b) {
  Kind x = Kind(a.kind), y = Kind(b.kind);
  if (!is_write(x) && !is_write(y)) return false;
  if (is_remote_atomic(x) && is_remote_atomic(y)) return a.type != b.type;
  if (is_atomic(x) && is_atomic(y)) return false;
  return !(x == kPutDest && y == kAtomicLoad) && !(x == kAtomicLoad && y == kPutDest);  // that is a wait for the put
}

class Sites {
 public:
  const Site& operator[](uint32_t id) const { return all[id]; }

  bool is_mapped() const { return all.is_mapped(); }

  uint32_t intern(Site site) {
    Lock lock;
    if (ids.size() >= kMost && !ids.count(site)) site = {site.kind, site.type};  // it is still checked, with no line
    uint32_t& id = ids[site];
    if (!id) id = all.add(site);
    return id;
  }

 private:
  struct ByBytes {
    bool operator()(const Site& a, const Site& b) const { return memcmp(&a, &b, sizeof a) < 0; }
  };
  static constexpr size_t kMost = (1 << kSiteBits) - 256;

  Table<Site> all{1 << kSiteBits};
  std::map<Site, uint32_t, ByBytes> ids;
};

}  // namespace san
