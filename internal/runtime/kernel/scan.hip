// One PE's part of an exclusive scan, in a single pass over memory. The host puts a
// typedef of T and the function combine before this.
//
// Each block takes one tile, and publishes its total. A group is as many tiles as a wave has
// lanes. Its last tile publishes the group's total, and later the prefix of the next group.
// A tile's prefix is its group's, and then the totals of the tiles before it in the group.
//
// A group's prefix is always that of the group before, combined with that group's total,
// whoever works it out. So the brackets do not depend on timing, and nor do a float's bits.

enum {
  THREADS = SCAN_THREADS, LANES = HIPX_WAVE_SIZE, WAVES = THREADS / LANES,
  ITEMS = 16 / sizeof(T), ROW = LANES * ITEMS, HALVES = sizeof(T) / 4,
  BLOCKS = 5, // of large tiles, which fill the shared memory of a multiprocessor
  AHEAD = 128, // tiles; on an H200 this saves up to a tenth, and 256 saves less
};

struct alignas(16) Pack {
  T item[ITEMS];
};

// Scan says to scan n items after first and the count carried ones, and to store the total of all.
// With a null dst it only finds that total.
struct Scan {
  T *dst;
  const T *src;
  uint64_t n;
  const T *carried;
  T *total;
  uint64_t *states;
  unsigned count, launch;
  T identity, first;
};

// A state is one word for each 32 bits of its value, each with a tag above. A word is
// written whole, so no fence is needed. The tag is twice the number of the launch, so
// that states need no clearing, plus 1 if the value covers all before.
__device__ void publish(uint64_t *states, int index, unsigned tag, T value) {
  uint64_t bits = rs::bits<rs::Unsigned<sizeof(T)>::type>(value);
  for (int i = 0; i < HALVES; i++) rs::poke(states + index * HALVES + i, uint64_t(tag) << 32 | (unsigned)(bits >> 32 * i));
}

// Returns the tag, or 0 if the halves are of different writes.
__device__ unsigned inspect(const uint64_t *states, int index, T *value) {
  uint64_t low = rs::peek(states + index * HALVES), high = HALVES == 2 ? rs::peek(states + index * HALVES + 1) : low;
  *value = rs::bits<T>((rs::Unsigned<sizeof(T)>::type)(high << 32 | (unsigned)low));
  return low >> 32 == high >> 32 ? low >> 32 : 0;
}

__device__ T inclusive_in_wave(T value, int lane) {
  for (int step = 1; step < LANES; step *= 2) {
    T before = __shfl_up(value, step);
    if (lane >= step) value = combine(before, value);
  }
  return value;
}

RS_INLINE void pause_for_tiles(rs::Spin &spin, int tile) {
  if (!__any(!spin.pause<false>())) return;
  rs::report(rs::MISSING_BLOCKS, __LINE__, spin.expired, 0, tile, gridDim.x);
  rs::stop();
}

// The prefix of the first group.
RS_INLINE T carried_in(const Scan &s) {
  // A forgotten identity would give wrong numbers in silence. NaN equals nothing.
  if (s.first == s.first && combine(s.identity, s.first) != s.first) rs::report(rs::BAD_IDENTITY, 1, false, 0, 0, 0);
  T prefix = s.first;
  for (unsigned i = 0; i < s.count; i++) prefix = combine(prefix, s.carried[i]);
  return prefix;
}

// The first wave calls this with the tile's total. It returns the total of all before the tile.
RS_INLINE T look_back(const Scan &s, int tile, T sum, int lane) {
  // The state of group g has its prefix, or until then the total of the group before.
  uint64_t *tiles = s.states + 2, *groups = tiles + gridDim.x * HALVES;
  unsigned partial = 2 * s.launch, complete = partial + 1;
  int group = tile / LANES, place = tile % LANES, watched = group - (LANES - 1) + lane;
  if (lane == 0) publish(tiles, tile, partial, sum);
  if (tile == 0) {
    T prefix = carried_in(s);
    if (lane == 0) publish(groups, 0, complete, prefix);
    return prefix;
  }

  T of_tile = sum, of_group = s.identity;
  unsigned tag;
  rs::Spin spin;
  for (;; pause_for_tiles(spin, tile)) {
    tag = watched < 0 ? 0 : inspect(groups, watched, &of_group); // early, so that the two loads overlap
    if (__all(lane >= place || inspect(tiles, tile - place + lane, &of_tile) == partial)) break;
  }
  T through = inclusive_in_wave(of_tile, lane);
  if (place == LANES - 1 && lane == place) publish(groups, group + 1, partial, through);

  int nearest;
  for (;; pause_for_tiles(spin, tile)) {
    unsigned long long known = __ballot(tag == complete);
    nearest = known ? 63 - __clzll(known) : -1;
    if (__all(known && (lane <= nearest || tag == partial))) break;
    if (watched >= 0) tag = inspect(groups, watched, &of_group);
  }
  T prefix = __shfl(of_group, nearest);
  for (int later = nearest + 1; later < LANES; later++) prefix = combine(prefix, __shfl(of_group, later));
  if (place == LANES - 1 && lane == place) publish(groups, group + 1, complete, combine(prefix, through));
  return place ? combine(prefix, __shfl(through, place - 1)) : prefix;
}

// Starts to copy a T or a Pack from global to shared memory. NVIDIA can do that without registers.
template <class U> RS_INLINE void fetch(U *to, const U *from) {
#if defined(__HIP_PLATFORM_NVIDIA__) && __CUDA_ARCH__ >= 800
  unsigned address = __cvta_generic_to_shared(to);
  if (sizeof(U) == 16) asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(from) : "memory");
  else asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(address), "l"(from), "n"(sizeof(U)) : "memory");
#else
  *to = *from;
#endif
}

RS_INLINE void await_fetches() {
#if defined(__HIP_PLATFORM_NVIDIA__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
  __syncwarp();
}

// A wave moves its share of a tile with its lanes side by side: in packs, unless memory is
// not aligned for those, or ends.

template <int ROWS> RS_INLINE void load(Pack *share, const T *from, int items, T identity, int lane) {
  if (items == ROWS * ROW && (uintptr_t)from % 16 == 0) {
#pragma unroll
    for (int r = 0; r < ROWS; r++) fetch(share + r * LANES + lane, (const Pack *)from + r * LANES + lane);
  } else {
#pragma unroll 4
    for (int i = lane; i < ROWS * ROW; i += LANES) {
      if (i < items) fetch((T *)share + i, from + i);
      else ((T *)share)[i] = identity;
    }
  }
}

template <int ROWS> RS_INLINE void store(T *to, const Pack *share, int items, int lane) {
  if (items == ROWS * ROW && (uintptr_t)to % 16 == 0) {
#pragma unroll
    for (int r = 0; r < ROWS; r++) ((Pack *)to)[r * LANES + lane] = share[r * LANES + lane];
  } else {
    // Each step but the first starts on a line of the cache, and so writes whole sectors.
#pragma unroll 4
    for (int i = lane - int((uintptr_t)to % 128 / sizeof(T)); i < items; i += LANES) {
      if (i >= 0) to[i] = ((const T *)share)[i];
    }
  }
}

// Each thread scans ROWS packs that follow each other. That is odd, so that lanes use different banks.
template <int ROWS> struct Shared {
  Pack packs[THREADS * ROWS];
  T wave_totals[WAVES], tile_prefix;
  int tile;
};

template <int ROWS> RS_INLINE void scan_tile(const Scan &s, Shared<ROWS> &shared) {
  enum { SHARE = ROWS * ROW, TILE = WAVES * SHARE };
  int lane = threadIdx.x % LANES, wave = threadIdx.x / LANES;
#ifdef __HIP_PLATFORM_NVIDIA__
  int tile = blockIdx.x; // blocks start in order there
#else
  if (threadIdx.x == 0 && (shared.tile = atomicAdd((unsigned *)s.states, 1u)) == gridDim.x - 1) atomicExch((unsigned *)s.states, 0u);
  __syncthreads();
  int tile = shared.tile;
#endif
  uint64_t at = uint64_t(tile) * TILE + wave * SHARE;
  int items = at >= s.n ? 0 : s.n - at < SHARE ? s.n - at : SHARE;
  Pack *share = shared.packs + wave * ROWS * LANES, *mine = share + lane * ROWS;
  load<ROWS>(share, s.src + at, items, s.identity, lane);

#ifdef __HIP_PLATFORM_NVIDIA__
  // Blocks spend much of their time waiting for each other. Fetching a later tile
  // into the L2 cache keeps the memory busy meanwhile.
  if (ROWS == SCAN_ROWS && uint64_t(tile + AHEAD + 1) * TILE <= s.n) {
    const char *later = (const char *)(s.src + uint64_t(tile + AHEAD) * TILE);
    for (unsigned i = 128 * threadIdx.x; i < TILE * sizeof(T); i += 128 * THREADS) asm volatile("prefetch.global.L2 [%0];" ::"l"(later + i));
  }
#endif

  await_fetches();
  T own = s.identity;
#pragma unroll
  for (int r = 0; r < ROWS; r++) {
    Pack pack = mine[r];
    T part = pack.item[0];
    for (int i = 1; i < ITEMS; i++) part = combine(part, pack.item[i]);
    own = r ? combine(own, part) : part;
  }
  T through = inclusive_in_wave(own, lane), before = __shfl_up(through, 1);
  if (lane == LANES - 1) shared.wave_totals[wave] = through;
  __syncthreads();
  if (wave == 0) {
    T sum = shared.wave_totals[0];
    for (int w = 1; w < WAVES; w++) sum = combine(sum, shared.wave_totals[w]);
    T prefix = look_back(s, tile, sum, lane);
    if (lane == 0) shared.tile_prefix = prefix;
    if (lane == 0 && tile == gridDim.x - 1 && s.total) *s.total = combine(prefix, sum);
  }
  if (!s.dst) return;
  __syncthreads();

  T prefix = shared.tile_prefix;
  for (int w = 0; w < wave; w++) prefix = combine(prefix, shared.wave_totals[w]);
  if (lane > 0) prefix = combine(prefix, before);
#pragma unroll
  for (int r = 0; r < ROWS; r++) {
    Pack pack = mine[r];
    for (int i = 0; i < ITEMS; i++) {
      T item = pack.item[i];
      pack.item[i] = prefix, prefix = combine(prefix, item);
    }
    mine[r] = pack;
  }
  __syncwarp();
  store<ROWS>(s.dst + at, share, items, lane);
}

extern "C" __global__ void __launch_bounds__(THREADS, BLOCKS) scan(Scan s) {
  __shared__ Shared<SCAN_ROWS> shared;
  scan_tile(s, shared);
}

// Small tiles spread a short scan over the whole GPU, and suit one with little shared memory.
extern "C" __global__ void __launch_bounds__(THREADS) small_scan(Scan s) {
  __shared__ Shared<SCAN_SMALL_ROWS> shared;
  scan_tile(s, shared);
}
