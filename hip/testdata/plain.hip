// Kernels as people write them, with no extern "C".
extern "C" {
__constant__ int64_t offset;
}
__device__ int64_t launches;

__global__ void count(int64_t* out);
__global__ void count(int64_t* out) { *out = ++launches; }
static __global__ void hidden(int64_t* out) { *out = 1; }
namespace {
__global__ void anonymous(int64_t* out) { *out = 2; }
}

namespace a {
struct Braces { const char* text = "namespace x { __global__ void no() {"; };
__global__ void twice(int64_t* out) { *out = 3; }
namespace b::c {
__global__ __launch_bounds__(64) void deep(int64_t* out) { *out = 4; }
}
__global__ void later(int64_t* out);

template <class T, int n = 1> __global__ void scaled(T* out) { *out = n * ++launches + offset; }
}  // namespace a
__global__ void a::later(int64_t* out) { *out = 5; }
namespace z {
__global__ void twice(int64_t* out) { *out = 6; }
}

__global__ void overloaded(int64_t*) {}
__global__ void overloaded(float*) {}

template <class T> __global__ void reversed(int64_t* out, int n) {
  extern __shared__ __align__(8) unsigned char memory[];
  T* values = (T*)memory;
  for (int i = threadIdx.x; i < n; i += blockDim.x) values[i] = i + blockIdx.x;
  __syncthreads();
  if (threadIdx.x == 0) out[blockIdx.x] = values[n - 1];
}

HIP_DYNAMIC_SHARED(int, outside)
__global__ void aliased(int64_t* out) {
  extern __shared__ float inside[];
  *out = (void*)inside == (void*)outside;
}

struct Inner { char c; double d; };
struct Outer { bool flag; short three[3]; Inner inner; int64_t* out; char last; struct { int a, b, c, d; } team; };
__global__ void members(char first, Outer o) {
  int64_t all[] = {first, o.flag, o.three[2], o.inner.c, (int64_t)o.inner.d, o.last, o.team.d};
  memcpy(o.out, all, sizeof all);
}

__global__ void asserts(int n) { assert(n == 1); }
__global__ void aborts(int) { abort(); }

// A kernel for a compiler that lacks these names may have its own.
constexpr double M_PI = 3;
enum { INT_MAX = 7 };
#ifndef __HIP_PLATFORM_AMD__
__device__ long long wall_clock64() { return hipx_clock_ns(); }
#endif
