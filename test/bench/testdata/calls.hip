// The kernels of calls.go. Each makes one call again and again, on n elements.
#define ALL(name, ...)                                                                        \
  extern "C" __global__ void name(int *to, int *from, uint64_t *signal, int n, int rounds) { \
    for (int i = 0; i < rounds; i++) { __VA_ARGS__; }                                         \
  }

// PE 0 makes the call, and completes it.
#define FIRST(name, ...) ALL(name, if (rocshmem_my_pe() != 0) return; __VA_ARGS__; if (threadIdx.x == 0) rocshmem_quiet())

FIRST(fetch, rocshmem_int_atomic_fetch(to, 1))
FIRST(swap, rocshmem_uint64_atomic_swap(signal, 0, 1))
FIRST(fetch_or, rocshmem_int32_atomic_fetch_or(to, 1, 1))
FIRST(compare_swap, rocshmem_int_atomic_compare_swap(to, 1, 1, 1))
FIRST(put, rocshmem_int_put(to, from, n, 1))
FIRST(put_wg, rocshmem_int_put_wg(to, from, n, 1))
FIRST(get, rocshmem_int_get(from, to, n, 1))
FIRST(get_wg, rocshmem_int_get_wg(from, to, n, 1))
FIRST(put_signal, rocshmem_int_put_signal(to, from, n, signal, 1, ROCSHMEM_SIGNAL_ADD, 1))
FIRST(put_signal_wg, rocshmem_int_put_signal_wg(to, from, n, signal, 1, ROCSHMEM_SIGNAL_ADD, 1))
ALL(barrier, rocshmem_barrier_all())
ALL(barrier_wg, rocshmem_barrier_all_wg())
ALL(broadcast_wg, rocshmem_int_broadcast_wg(ROCSHMEM_TEAM_WORLD, to, from, n, 0))
ALL(all_to_all_wg, rocshmem_int_alltoall_wg(ROCSHMEM_TEAM_WORLD, to, from, n / 2))
ALL(collect_wg, rocshmem_int_fcollect_wg(ROCSHMEM_TEAM_WORLD, to, from, n))
ALL(sum_wg, rocshmem_int_sum_reduce_wg(ROCSHMEM_TEAM_WORLD, to, from, n))
ALL(max_wg, rocshmem_int_max_reduce_wg(ROCSHMEM_TEAM_WORLD, to, from, n))
