// The peer of ipc.go: the same measurements in OpenSHMEM.
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return t.tv_sec + t.tv_nsec / 1e9;
}

// The best of a hundred runs of n rounds, as PE 0 sees it.
#define MEASURE(name, n, body)                            \
  do {                                                    \
    double best = 1e9;                                    \
    for (int run = 0; run < 100; run++) {                   \
      shmem_barrier_all();                                \
      double start = now();                               \
      for (int i = 0; i < n; i++) { body; }               \
      double each = (now() - start) / n;                  \
      if (each < best) best = each;                       \
    }                                                     \
    if (me == 0) printf("%s\t%g\n", name, best);          \
  } while (0)

int main(int argc, char **argv) {
  (void)argv;
  shmem_init();
  int me = shmem_my_pe();
  if (argc == 1) {
    long *words = shmem_calloc(64, 8), round = 0;
    char *large = shmem_malloc(1 << 20), *source = memset(malloc(1 << 20), 1, 1 << 20);
    MEASURE("put + quiet", 10000, if (me == 0) { shmem_long_p(words, i, 1); shmem_quiet(); });
    MEASURE("ping-pong", 2000, round++; if (me == 0) shmem_long_p(words + 16, round, 1);
            shmem_long_wait_until(words + 16, SHMEM_CMP_EQ, round); if (me == 1) shmem_long_p(words + 16, round, 0));
    MEASURE("fetch-add", 10000, if (me == 0) shmem_long_atomic_fetch_add(words + 32, 1, 1));
    MEASURE("barrier", 2000, shmem_barrier_all());
    MEASURE("barrier, one PE 2.5 ms late", 1, for (double end = now() + 2.5e-3; me == 1 && now() < end;) {} shmem_barrier_all());
    MEASURE("1 MiB put", 10, if (me == 0) { shmem_putmem(large, source, 1 << 20, 1); shmem_quiet(); });
  }
  shmem_finalize();
}
