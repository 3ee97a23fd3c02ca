// The peers of gpu.go: NVSHMEM, CUB, the driver's copy, and two bare kernels.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cub/cub.cuh>
#include <nvshmem.h>
#include <nvshmemx.h>
#include <vector>

const size_t gib = 1 << 30;
const int rounds = 2000;

__global__ void put(char *to, const char *from, size_t chunk) {
  nvshmemx_putmem_block(to + blockIdx.x * chunk, from + blockIdx.x * chunk, chunk, 0);
}

__global__ void put_quiet(long *word, int n) {
  for (int i = 0; i < n; i++) nvshmem_long_p(word, i, 0), nvshmem_quiet();
}

__global__ void fetch_add(long *word, int n) {
  long sum = 0;
  for (int i = 0; i < n; i++) sum += nvshmem_long_atomic_fetch_add(word + (sum < 0), 1, 0); // each waits for the last
  word[2] = sum;
}

__global__ void ping_pong(volatile long *mine, volatile long *other, bool first, long from, int n) {
  for (long i = from + 1; i <= from + n; i++) {
    if (first) *other = i;
    for (long spins = 0; *mine != i;) {
      if (++spins > 20000000) __trap();
    }
    if (!first) *other = i;
  }
}

__global__ void fill(int *data) {
  size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
  data[i] = i * 2654435761u >> 20;
}

// The best of ten runs, by the host's clock, from the launch to the end of the wait.
template <class F> double best(F run, bool launches = true) {
  double least = 1e9;
  for (int i = 0; i < 10; i++) {
    auto start = std::chrono::steady_clock::now();
    run();
    if ((launches && cudaDeviceSynchronize() != cudaSuccess) || cudaGetLastError() != cudaSuccess) exit(1);
    least = std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return least;
}

// A rate is timed over five calls in a row, so that one start and one wait weigh less.
template <class F> double rate(F run) { return best([&] { run(), run(), run(), run(), run(); }) / 5; }

// The mean over several places, since what an access costs depends on where its word lies.
template <class F> double anywhere(F run) {
  double sum = 0;
  for (int place = 0; place < 32; place++) sum += best([&] { run(8200 * place); });
  return sum / 32;
}

int main() {
  cudaSetDevice(0);
  nvshmem_init();
  char *to = (char *)nvshmem_malloc(gib), *from = (char *)nvshmem_malloc(gib);
  if (!to || !from) return 1;
  fill<<<gib / 4 / 256, 256>>>((int *)from);

  double least = 1e9;
  for (size_t chunk = 4096; chunk <= 1 << 16; chunk *= 2) {
    for (int threads = 128; threads <= 1024; threads *= 2) least = std::min(least, rate([&] { put<<<gib / chunk, threads>>>(to, from, chunk); }));
  }
  printf("put\t%g\n", least);
  printf("copy\t%g\n", rate([&] { cudaMemcpyAsync(to, from, gib, cudaMemcpyDeviceToDevice); }));
  printf("put + quiet\t%g\n", anywhere([&](int at) { put_quiet<<<1, 1>>>((long *)to + at, rounds); }) / rounds);
  printf("fetch-add\t%g\n", anywhere([&](int at) { fetch_add<<<1, 1>>>((long *)to + at, rounds); }) / rounds);

  cudaStream_t a, b;
  cudaStreamCreateWithFlags(&a, cudaStreamNonBlocking), cudaStreamCreateWithFlags(&b, cudaStreamNonBlocking);
  cudaMemset(to, 0, 4 << 20), cudaMemset(from, 0, 4 << 20), cudaDeviceSynchronize();
  long done = 0;
  printf("ping-pong\t%g\n", anywhere([&](int at) {
    long *x = (long *)to + at, *y = (long *)from + at;
    ping_pong<<<1, 1, 0, a>>>(x, y, true, done, rounds), ping_pong<<<1, 1, 0, b>>>(y, x, false, done, rounds), done += rounds;
  }) / rounds);

  void *scratch = nullptr;
  size_t bytes = 0;
  auto scan = [&] { cub::DeviceScan::ExclusiveSum(scratch, bytes, (int *)from, (int *)to, int(gib / 4)); };
  scan(), cudaMalloc(&scratch, bytes);
  printf("scan\t%g\n", best(scan));

  std::vector<char> host(256 << 20, 1);
  for (size_t n : {8ul, 100000ul, 3000000ul, host.size()}) {
    printf("host put of %zu\t%g\n", n, best([&] { nvshmem_putmem(to, host.data(), n, 0), nvshmem_quiet(); }, false));
    printf("host get of %zu\t%g\n", n, best([&] { nvshmem_getmem(host.data(), from, n, 0); }, false));
  }
  nvshmem_finalize();
}
