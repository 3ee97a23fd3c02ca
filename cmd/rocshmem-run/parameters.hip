// Follows the user's source. It tells the host what the parameters of the type rocshmem_run_kernel are.
namespace rocshmem_run {

// The same as in parameter.go.
enum Class { OTHER, SIGNED, UNSIGNED, REAL, BOOLEAN, TEAM, POINTER, NOTHING };

template <class T> struct Type { static constexpr int kind = __is_enum(T) ? SIGNED : OTHER, size = sizeof(T); };
template <class T> struct Type<const T> : Type<T> {};
template <class T> struct Type<volatile T> : Type<T> {};
template <class T> struct Type<const volatile T> : Type<T> {};
template <> struct Type<void> { static constexpr int kind = NOTHING, size = 1; };
#define ROCSHMEM_RUN_TYPE(T, which) \
  template <> struct Type<T> { static constexpr int kind = which, size = sizeof(T); };
#define ROCSHMEM_RUN_INTEGERS(T) ROCSHMEM_RUN_TYPE(signed T, SIGNED) ROCSHMEM_RUN_TYPE(unsigned T, UNSIGNED)
ROCSHMEM_RUN_INTEGERS(char) ROCSHMEM_RUN_INTEGERS(short) ROCSHMEM_RUN_INTEGERS(int)
ROCSHMEM_RUN_INTEGERS(long) ROCSHMEM_RUN_INTEGERS(long long) ROCSHMEM_RUN_TYPE(char, SIGNED)
ROCSHMEM_RUN_TYPE(float, REAL) ROCSHMEM_RUN_TYPE(double, REAL)
ROCSHMEM_RUN_TYPE(bool, BOOLEAN) ROCSHMEM_RUN_TYPE(rocshmem_team_t, TEAM)

// A parameter is three numbers: its class, and the class and size of its value or of what it points to.
template <class T> struct Parameter : Type<T> { static constexpr int outer = Type<T>::kind; };
template <class T> struct Parameter<T *> : Type<T> { static constexpr int outer = POINTER; };

template <class F> struct Parameters;
template <class... A> struct Parameters<void (*)(A...)> {
  static __device__ void write(int *out) {
    *out++ = sizeof...(A);
    ((*out++ = Parameter<A>::outer, *out++ = Parameter<A>::kind, *out++ = Parameter<A>::size), ...);
  }
};
template <class... A> struct Parameters<void (*)(A...) noexcept> : Parameters<void (*)(A...)> {};

} // namespace rocshmem_run

extern "C" __global__ void rocshmem_run_parameters(int *out) {
  rocshmem_run::Parameters<rocshmem_run_kernel>::write(out);
}

// Runs after the user's kernel. It meets any collective that this PE has skipped, and the two then differ.
extern "C" __global__ void rocshmem_run_end() {
  RS_UNCHECKED;
  rs::meet(rs::world(0), rs::world_team(), rs::state().pe, {rs::CALL_END, 0});
}
