// Correct kernels, for what the sanitizer costs. Each thread has 32 elements of a and of b.
#define KERNEL extern "C" __global__ void
#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
#define THREADS (gridDim.x * blockDim.x)

__device__ int next_pe() { return (rocshmem_my_pe() + 1) % rocshmem_n_pes(); }

KERNEL stencil(long *a, long *b, uint64_t *) {
  int n = 32 * THREADS;
  for (int i = THREAD; i < n; i += THREADS) b[i] = a[i ? i - 1 : i] + 2 * a[i] + a[i + 1 < n ? i + 1 : i];
}

KERNEL tile(long *a, long *b, uint64_t *) {
  __shared__ long tile[256];
  for (int i = THREAD; i < 32 * THREADS; i += THREADS) {
    tile[threadIdx.x] = a[i];
    __syncthreads();
    b[i] = tile[255 - threadIdx.x] + tile[threadIdx.x ^ 1];
    __syncthreads();
  }
}

KERNEL signals(long *a, long *b, uint64_t *signal) {
  rocshmem_long_put_signal(b + 32 * THREAD, a + 32 * THREAD, 32, signal + THREAD, 1, ROCSHMEM_SIGNAL_SET, next_pe());
  rocshmem_signal_wait_until(signal + THREAD, ROCSHMEM_CMP_EQ, 1);
  a[32 * THREAD] = b[32 * THREAD];
}

// Every thread of every PE draws a ticket from one counter.
KERNEL tickets(long *a, long *, uint64_t *counter) { rocshmem_long_p(a + rocshmem_uint64_atomic_fetch_add(counter, 1, 0), 1, 0); }

// The last thread of a PE to finish adds up what all have stored.
KERNEL last_thread(long *a, long *b, uint64_t *counter) {
  a[THREAD] = 1;
  __threadfence();
  if (atomicAdd(counter, 1) + 1 < THREADS) return;
  for (int i = 0; i < THREADS; i++) b[0] += a[i];
}

// For one block.
KERNEL barriers(long *, long *, uint64_t *) {
  for (int i = 0; i < 3000; i++) rocshmem_barrier_all_wg();
}
