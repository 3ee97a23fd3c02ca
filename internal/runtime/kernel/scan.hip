// One PE's part of an exclusive scan, in a single pass over memory. The host puts a
// typedef of T and the function combine before this.
//
// Each block takes one tile. It publishes the tile's total, and then folds in the
// totals of the tiles before it, until it meets one that already has its prefix.

enum {
  THREADS = SCAN_THREADS, ROWS = SCAN_ROWS, LANES = HIPX_WAVE_SIZE, WAVES = THREADS / LANES,
  ITEMS = 16 / sizeof(T), TILE = THREADS * ROWS * ITEMS, HALVES = sizeof(T) / 4,
  AHEAD = 128, // tiles; on an H200, 64 and 200 are as good, and 300 overflows the cache
};

struct alignas(16) Pack {
  T item[ITEMS];
};

// A tile's state is one word for each 32 bits of its value, each with a tag above.
// A word is written whole, so no fence is needed. The tag is twice the number of the
// launch, so that states need no clearing, plus 1 once the value covers all before.
__device__ void publish(uint64_t *state, unsigned tag, T value) {
  uint64_t bits = rs::bits<rs::Unsigned<sizeof(T)>::type>(value);
  for (int i = 0; i < HALVES; i++) rs::poke(state + i, uint64_t(tag) << 32 | (unsigned)(bits >> 32 * i));
}

// Returns the tag, or 0 if the halves are of different writes.
__device__ unsigned inspect(const uint64_t *state, T *value) {
  uint64_t low = rs::peek(state), high = HALVES == 2 ? rs::peek(state + 1) : low;
  *value = rs::bits<T>((rs::Unsigned<sizeof(T)>::type)(high << 32 | (unsigned)low));
  return low >> 32 == high >> 32 ? low >> 32 : 0;
}

__device__ T inclusive_in_wave(T value, unsigned lane) {
  for (int step = 1; step < LANES; step *= 2) {
    T before = __shfl_up(value, step);
    if (lane >= step) value = combine(before, value);
  }
  return value;
}

// The first wave calls this. It returns the total of all tiles before this one.
__device__ T look_back(const uint64_t *states, int64_t tile, unsigned launch, T identity, unsigned lane) {
  T prefix = identity;
  for (int64_t other = tile - LANES + lane;; other -= LANES) {
    T value = identity;
    unsigned long long complete;
    for (rs::Spin spin;;) {
      unsigned tag = other < 0 ? 2 * launch + 1 : inspect(states + other * HALVES, &value);
      complete = __ballot(tag == 2 * launch + 1);
      bool needed = !complete || lane >= 63 - __clzll(complete);
      if (!needed) value = identity;
      if (__all(!needed || tag / 2 == launch)) break;
      if (!__any(!spin.pause())) continue;
      rs::report(rs::MISSING_BLOCKS, __LINE__, spin.expired, 0, tile, gridDim.x);
      rs::stop();
    }
    prefix = combine(__shfl(inclusive_in_wave(value, lane), LANES - 1), prefix);
    if (complete) return prefix;
  }
}

// Scans n items after the count carried ones, and stores the total of both. With a
// null dst it only finds that total.
extern "C" __global__ void __launch_bounds__(THREADS, 3)
    scan(T *dst, const T *src, uint64_t n, T identity, const T *carried, unsigned count, T *total, uint64_t *states, unsigned launch) {
  __shared__ T wave_totals[WAVES], tile_prefix;
  unsigned lane = threadIdx.x % LANES, wave = threadIdx.x / LANES;
#ifdef __HIP_PLATFORM_NVIDIA__
  uint64_t tile = blockIdx.x; // blocks start in order there
#else
  __shared__ unsigned drawn;
  if (threadIdx.x == 0 && (drawn = atomicAdd((unsigned *)states, 1u)) == gridDim.x - 1) atomicExch((unsigned *)states, 0u);
  __syncthreads();
  uint64_t tile = drawn;
#endif
  states += 2;

  uint64_t at = tile * TILE + (wave * ROWS * LANES + lane) * ITEMS;
  bool whole = (tile + 1) * TILE <= n && ((uintptr_t)dst | (uintptr_t)src) % 16 == 0;
  Pack rows[ROWS];
  if (whole) {
#pragma unroll
    for (int r = 0; r < ROWS; r++) rows[r] = ((const Pack *)(src + at))[r * LANES];
  } else {
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
      for (int i = 0; i < ITEMS; i++) rows[r].item[i] = at + r * LANES * ITEMS + i < n ? src[at + r * LANES * ITEMS + i] : identity;
    }
  }

#ifdef __HIP_PLATFORM_NVIDIA__
  // Blocks spend much of their time waiting for each other. Fetching a later tile
  // into the L2 cache keeps the memory busy meanwhile.
  if ((tile + AHEAD + 1) * TILE <= n) {
    const char *later = (const char *)(src + (tile + AHEAD) * TILE);
    for (unsigned i = 128 * threadIdx.x; i < TILE * sizeof(T); i += 128 * THREADS) asm volatile("prefetch.global.L2 [%0];" ::"l"(later + i));
  }
#endif

  // Each item becomes the total of those before it in its wave's share.
  T running = identity;
#pragma unroll
  for (int r = 0; r < ROWS; r++) {
    T mine = rows[r].item[0];
    for (int i = 1; i < ITEMS; i++) mine = combine(mine, rows[r].item[i]);
    T through = combine(running, inclusive_in_wave(mine, lane)), before = __shfl_up(through, 1);
    if (lane == 0) before = running;
    for (int i = 0; i < ITEMS; i++) {
      T item = rows[r].item[i];
      rows[r].item[i] = before, before = combine(before, item);
    }
    running = __shfl(through, LANES - 1);
  }
  if (lane == 0) wave_totals[wave] = running;
  __syncthreads();

  if (wave == 0) {
    T sum = wave_totals[0], prefix = identity;
    for (int w = 1; w < WAVES; w++) sum = combine(sum, wave_totals[w]);
    if (tile == 0) {
      for (unsigned i = 0; i < count; i++) prefix = combine(prefix, carried[i]);
      // A forgotten identity would give wrong numbers in silence. NaN equals nothing.
      T first = count ? carried[0] : identity;
      if (first == first && combine(identity, first) != first) rs::report(rs::BAD_IDENTITY, 1, false, 0, 0, 0);
    } else {
      if (lane == 0) publish(states + tile * HALVES, 2 * launch, sum);
      prefix = look_back(states, tile, launch, identity, lane);
    }
    if (lane == 0) {
      publish(states + tile * HALVES, 2 * launch + 1, combine(prefix, sum));
      tile_prefix = prefix;
      if (tile == gridDim.x - 1) *total = combine(prefix, sum);
    }
  }
  if (!dst) return;
  __syncthreads();

  T prefix = tile_prefix;
  for (unsigned w = 0; w < wave; w++) prefix = combine(prefix, wave_totals[w]);
#pragma unroll
  for (int r = 0; r < ROWS; r++) {
    for (int i = 0; i < ITEMS; i++) rows[r].item[i] = combine(prefix, rows[r].item[i]);
  }
  if (whole) {
#pragma unroll
    for (int r = 0; r < ROWS; r++) ((Pack *)(dst + at))[r * LANES] = rows[r];
  } else {
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
      for (int i = 0; i < ITEMS; i++) {
        if (at + r * LANES * ITEMS + i < n) dst[at + r * LANES * ITEMS + i] = rows[r].item[i];
      }
    }
  }
}
