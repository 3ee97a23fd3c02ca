// clean; threads 128; one value from all threads, a shuffle, a padded struct, a context and atomics in __shared__
struct Padded { char c; long n; };
__device__ int launches;
__global__ void K(long *a, long *b, uint64_t *signal) {
  int t = threadIdx.x;
  __shared__ bool found;
  __shared__ int count;
  __shared__ Padded padded;
  __shared__ rocshmem_ctx_t ctx;
  if (t == 0) found = false, atomicExch(&count, 0), padded.c = 1, padded.n = 2;
  rocshmem_wg_ctx_create(0, &ctx);
  __syncthreads();
  if (t % 3 == 0) found = true;
  atomicAdd(&count, 1), atomicAdd(&launches, 1), atomicAdd((float *)signal, 0.5f);
  ((Padded *)a)[t] = padded;
  b[t] = __shfl_xor(t, 1);
  __syncthreads();
  rocshmem_ctx_long_put_nbi_wg(ctx, b + 128, b, 128, 1 - rocshmem_my_pe());
  if (t == 0) rocshmem_ctx_quiet(ctx);
  rocshmem_sync_all_wg();
  b[t] = b[255 - t] + found + count;
  rocshmem_wg_ctx_destroy(&ctx);
}
