// The host cannot do an atomic operation on GPU memory, so it leaves an errand for the GPU.
// It launches a kernel for that, which cannot start while a grid fills the GPU. So threads
// that wait look for errands too, and whoever claims one first does it.
#ifndef ROCSHMEM_DESK_HPP
#define ROCSHMEM_DESK_HPP
#include <rocshmem/update.hpp>

namespace rs {

struct Errand {
  unsigned long long number; // counts from 1, and is 0 between errands
  unsigned long long word, operand, compare;
  unsigned op, size;
  unsigned long long old, answered; // answered is the number of the last that was done
  unsigned long long started; // the number of the last whose own kernel has started
};

// A process has one for each GPU.
struct Desk {
  volatile Errand *errand; // in host memory
  unsigned long long *claimed;
};

__device__ __forceinline__ bool claim(Desk desk, unsigned long long number) { return atomicMax(desk.claimed, number) < number; }

template <class E> __device__ __forceinline__ void answer(Desk desk, E &e, unsigned long long number) {
  if (e.size == 4) desk.errand->old = update<unsigned>(e.op, (unsigned *)e.word, e.operand, e.compare);
  else desk.errand->old = update<unsigned long long>(e.op, (unsigned long long *)e.word, e.operand, e.compare);
  __threadfence_system();
  desk.errand->answered = number;
}

} // namespace rs
#endif
