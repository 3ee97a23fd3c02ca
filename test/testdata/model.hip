// Runs a program of package streamtest, in one thread.
struct Step {
  unsigned long kind, pe, at, words, local, op, operand, compare;
};

__device__ unsigned long fetching(const Step &s, unsigned long *word) {
  switch (s.op) {
  case rs::FETCH: return rocshmem_ulong_atomic_fetch(word, s.pe);
  case rs::ADD: return rocshmem_ulong_atomic_fetch_add(word, s.operand, s.pe);
  case rs::SWAP: return rocshmem_ulong_atomic_swap(word, s.operand, s.pe);
  case rs::COMPARE_SWAP: return rocshmem_ulong_atomic_compare_swap(word, s.compare, s.operand, s.pe);
  case rs::AND: return rocshmem_ulong_atomic_fetch_and(word, s.operand, s.pe);
  case rs::OR: return rocshmem_ulong_atomic_fetch_or(word, s.operand, s.pe);
  }
  return rocshmem_ulong_atomic_fetch_xor(word, s.operand, s.pe);
}

extern "C" __global__ void run_steps(const Step *steps, int n, unsigned long *memory, unsigned long *local) {
  enum { PUT, GET, POST, ATOMIC, FENCE, QUIET };
  for (int i = 0; i < n; i++) {
    Step s = steps[i];
    unsigned long *there = memory + s.at, *here = local + s.local;
    if (s.kind == PUT && s.words == 1) rocshmem_ulong_p(there, *here, s.pe);
    else if (s.kind == PUT) rocshmem_ulong_put_nbi(there, here, s.words, s.pe);
    else if (s.kind == GET) rocshmem_ulong_get_nbi(here, there, s.words, s.pe);
    else if (s.kind == ATOMIC) *here = fetching(s, there);
    else if (s.kind == FENCE) rocshmem_fence();
    else if (s.kind == QUIET) rocshmem_quiet();
    else if (s.op == rs::ADD) rocshmem_ulong_atomic_add(there, s.operand, s.pe);
    else if (s.op == rs::SWAP) rocshmem_ulong_atomic_set(there, s.operand, s.pe);
    else rocshmem_ulong_atomic_xor(there, s.operand, s.pe);
  }
  rocshmem_quiet();
}
