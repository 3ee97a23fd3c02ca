// The point-to-point calls that are written as in rocSHMEM's own kernels. Each kernel
// leaves the line of a check that failed in *out.
#include <rocshmem/rocshmem.hpp>
#include <rocshmem/rocshmem_RMA_X.hpp>
#define CHECK(...) if (!(__VA_ARGS__)) *out = __LINE__

namespace app {
static inline const auto &put = rocshmem::rocshmem_ctx_long_p;
static inline const auto &fence = rocshmem::rocshmem_fence;
const rocshmem::rocshmem_team_t everyone = rocshmem::ROCSHMEM_TEAM_WORLD;

__device__ int next_pe() { return (rocshmem::rocshmem_my_pe() + 1) % rocshmem::rocshmem_n_pes(); }

__global__ void handles(long *out, long *box, uint64_t *, rocshmem_team_t world) {
  rocshmem_team_t none = nullptr;
  CHECK(world == everyone && world && !none && none == rocshmem::ROCSHMEM_TEAM_INVALID && world != nullptr);
  CHECK(rocshmem_team_n_pes(everyone) == rocshmem_n_pes() && rocshmem_team_translate_pe(everyone, 0, everyone) == 0);
  CHECK(ROCSHMEM_TEAM_SHARED == (rocshmem_ptr(box, next_pe()) && !RS_NETWORK ? world : none));
  CHECK(rocshmem_ctx_array[0] != ROCSHMEM_CTX_DEFAULT && rocshmem_ctx_array[1 << 20] == ROCSHMEM_CTX_INVALID);
  int provided = -1, pes[] = {next_pe(), 0};
  rocshmem_wg_init_thread(ROCSHMEM_THREAD_SINGLE, &provided);
  CHECK(provided == ROCSHMEM_THREAD_MULTIPLE);
  rocshmem_set_lds_stage(nullptr, rocshmem_query_lds_stage_bytes());

  put(rocshmem::ROCSHMEM_CTX_DEFAULT, box, 7, next_pe());
  fence();
  rocshmem_long_p(box + 1, 8, next_pe());
  rocshmem_fence(next_pe());
  rocshmem_ptrdiff_atomic_add(box + 2, 9, next_pe());
  put(rocshmem_ctx_array[1], box + 3, 10, next_pe());
  rocshmem_ctx_pe_quiet(rocshmem_ctx_array[1], pes, 2);
  rocshmem_threadfence_system();
  rocshmem_barrier();
  CHECK(box[0] == 7 && box[1] == 8 && box[2] == 9 && box[3] == 10);
}

__global__ void signals(long *out, long *, uint64_t *signal, rocshmem_team_t) {
  int n = rocshmem_n_pes();
  if (threadIdx.x == 0) {
    for (int pe = 0; pe < n; pe++) rocshmem_signal_add(signal, 2, pe);
    rocshmem_signal_set(signal + 1, 5, next_pe());
  }
  // If the threads saw different values, some would leave a loop without the rest.
  while (rocshmem_signal_fetch_wg(signal) < 2 * n) {}
  while (rocshmem_signal_fetch_wave(signal + 1) == 0) {}
  CHECK(signal[0] == 2 * n && signal[1] == 5);
}

// Of six words, the previous PE sets the second and the fifth, and later the first.
__global__ void many(long *out, long *box, uint64_t *, rocshmem_team_t) {
  size_t found[6];
  long wanted[] = {3, 1, -1, -1, 2, -1};
  const int later[] = {1, 1, 0, 0, 0, 0}, set[] = {0, 0, 1, 1, 0, 1}, nothing[] = {1, 1, 1, 1, 1, 1};
  rocshmem_long_p(box + 1, 1, next_pe());
  rocshmem_long_p(box + 4, 2, next_pe());
  rocshmem_quiet();
  CHECK(rocshmem_long_wait_until_any(box, 6, later, ROCSHMEM_CMP_NE, 0) == 4);
  CHECK(rocshmem_long_wait_until_any_vector(box, 4, nullptr, ROCSHMEM_CMP_EQ, wanted) == 1);
  CHECK(rocshmem_long_wait_until_some(box, 6, found, nullptr, ROCSHMEM_CMP_GT, 0) == 2 && found[0] == 1 && found[1] == 4);
  CHECK(rocshmem_long_wait_until_some_vector(box, 6, found, later, ROCSHMEM_CMP_EQ, wanted) == 1 && found[0] == 4);
  CHECK(rocshmem_long_wait_until_any(box, 6, nothing, ROCSHMEM_CMP_EQ, 9) == SIZE_MAX && rocshmem_long_wait_until_any(box, 0, nullptr, ROCSHMEM_CMP_EQ, 9) == SIZE_MAX);
  CHECK(rocshmem_long_wait_until_some(box, 6, found, nothing, ROCSHMEM_CMP_EQ, 9) == 0);
  rocshmem_long_wait_until_all(box, 0, nullptr, ROCSHMEM_CMP_EQ, 9);
  rocshmem_barrier();
  rocshmem_long_p(box, 3, next_pe());
  rocshmem_quiet();
  rocshmem_long_wait_until_all(box, 6, set, ROCSHMEM_CMP_GE, 1);
  CHECK(box[0] == 3);
  rocshmem_long_wait_until_all_vector(box, 6, set, ROCSHMEM_CMP_EQ, wanted);
}

struct Job {
  int pe;
  rocshmem_team_t team;
  char mark;
  long *out;
};

__global__ void packed(Job job) {
  long *out = job.out;
  CHECK(job.team == ROCSHMEM_TEAM_WORLD && rocshmem_team_my_pe(job.team) == job.pe && job.mark == 7);
}

template <class T> struct Calls;
#define CALLS(T, NAME)                                                                                 \
  template <> struct Calls<T> {                                                                        \
    static __device__ void put(T *to, const T *from, int pe) { rocshmem_##NAME##_put(to, from, 3, pe); } \
    static __device__ void p(T *to, T value, int pe) { rocshmem_##NAME##_p(to, value, pe); }           \
    static __device__ T g(const T *from, int pe) { return rocshmem_##NAME##_g(from, pe); }             \
  };
CALLS(__half, half)
CALLS(__hip_bfloat16, bfloat16)

template <class T> __global__ void pasted(long *out, long *box, uint64_t *, rocshmem_team_t) {
  T *shorts = (T *)box, three[] = {T(0.5f), T(1.5f), T(-2.f)};
  Calls<T>::put(shorts, three, next_pe());
  Calls<T>::p(shorts + 3, T(3.f), next_pe());
  rocshmem_barrier();
  CHECK(float(shorts[2]) == -2 && float(shorts[3]) == 3 && float(Calls<T>::g(shorts + 1, next_pe())) == 1.5f);
}
} // namespace app
