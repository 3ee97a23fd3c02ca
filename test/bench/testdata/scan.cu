// The peer of scan.go: CUB's exclusive scan, with its scratch memory made beforehand.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cub/cub.cuh>
#include <cuda/functional>
#include <string>
#include <vector>

const size_t large = 256 << 20;
void *to, *from, *scratch;

// The best of many runs, by the host's clock, from the call to the end of the wait.
template <class T, class Op> void measure(std::string name, Op op, int n, int skew) {
  double least = 1e9;
  for (int i = 0; i < 100; i++) {
    size_t bytes = 16 << 20;
    auto start = std::chrono::steady_clock::now();
    cudaError_t status = cub::DeviceScan::ExclusiveScan(scratch, bytes, (T *)from + skew, (T *)to + skew, op, T(1), n);
    if (status != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess) exit(1);
    least = std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  printf("%s\t%g\n", name.c_str(), least);
}

template <class T, class Op> void measure_large(std::string name, Op op) {
  measure<T>(name + ", 256 MiB", op, large / sizeof(T), 0);
  measure<T>(name + ", 256 MiB, unaligned", op, large / sizeof(T), 1);
}

template <class T> void measure_type(std::string type) {
  std::vector<T> values(large / sizeof(T) + 1);
  for (size_t i = 0; i < values.size(); i++) values[i] = T(unsigned(i) * 2654435761u >> 20 | 1);
  cudaMemcpy(from, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  for (int n : {1024, 30000, 1000000, 5000011}) measure<T>("sum of " + std::to_string(n) + " " + type, cuda::std::plus<>(), n, 0);
  measure_large<T>("sum of " + type, cuda::std::plus<>());
  measure_large<T>("product of " + type, cuda::std::multiplies<>());
  measure_large<T>("min of " + type, cuda::minimum<>());
  measure_large<T>("max of " + type, cuda::maximum<>());
}

int main() {
  if (cudaMalloc(&to, large + 8) || cudaMalloc(&from, large + 8) || cudaMalloc(&scratch, 16 << 20)) return 1;
  measure_type<int>("int32");
  measure_type<long>("int64");
  measure_type<float>("float32");
  measure_type<double>("float64");
}
