// Carries out one atomic operation for the host, unless a thread that waits has done so.
#include <rocshmem/desk.hpp>

extern "C" __global__ void host_atomic(rs::Desk desk, rs::Errand errand) {
  desk.errand->started = errand.number;
  if (rs::claim(desk, errand.number)) rs::answer(desk, errand, errand.number);
}
