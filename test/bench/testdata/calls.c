// The peer of calls.go. Our collectives are barriers too, so each one here has a barrier after it.
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD

// The best of 15 runs, as rank 0 sees it.
#define MEASURE(name, ...)                                \
  do {                                                    \
    double best = 1e9;                                    \
    for (int run = 0; run < 15; run++) {                  \
      MPI_Barrier(WORLD);                                 \
      double start = MPI_Wtime();                         \
      for (int i = 0; i < rounds; i++) { __VA_ARGS__; }   \
      double each = (MPI_Wtime() - start) / rounds;       \
      if (each < best) best = each;                       \
    }                                                     \
    if (rank == 0) printf(name "%s\t%g\n", of, best);     \
  } while (0)
#define FIRST(name, ...) MEASURE(name, if (rank != 0) break; __VA_ARGS__; MPI_Win_flush(1, window))
#define ALL(name, ...) MEASURE(name, __VA_ARGS__; MPI_Barrier(WORLD))

enum { most = 2 * 750002, data = 64 };

static int rank, *to, *from;
static void *volatile buffer;
static MPI_Win window;

static void words(const char *of, int rounds) {
  int one = 1, old;
  uint64_t wide = 0, wide_old;
  MPI_Comm team;
  FIRST("fetch", MPI_Fetch_and_op(&one, &old, MPI_INT, 1, data, MPI_NO_OP, window));
  FIRST("swap", MPI_Fetch_and_op(&wide, &wide_old, MPI_UINT64_T, 1, 0, MPI_REPLACE, window));
  FIRST("fetch-or", MPI_Fetch_and_op(&one, &old, MPI_INT, 1, data, MPI_BOR, window));
  FIRST("compare-swap", MPI_Compare_and_swap(&one, &one, &old, MPI_INT, 1, data, window));
  MEASURE("barrier", MPI_Barrier(WORLD));
  MEASURE("team", MPI_Comm_split(WORLD, 0, rank, &team); MPI_Comm_free(&team));
}

static void scan(int n) {
  int total = 0, before = 0;
  for (int i = 0; i < n && rank == 0; i++) to[i] = total, total += from[i];
  MPI_Exscan(&total, &before, 1, MPI_INT, MPI_SUM, WORLD);
  for (int i = 0; i < n && rank == 1; i++) to[i] = before, before += from[i];
}

static void collect(int n) {
  int counts[2];
  MPI_Allgather(&n, 1, MPI_INT, counts, 1, MPI_INT, WORLD);
  MPI_Allgatherv(from, n, MPI_INT, to, counts, (int[]){0, counts[0]}, MPI_INT, WORLD);
}

static void sized(const char *of, int n, int rounds) {
  uint64_t one = 1;
  FIRST("put", MPI_Put(from, n, MPI_INT, 1, data, n, MPI_INT, window));
  FIRST("get", MPI_Get(from, n, MPI_INT, 1, data, n, MPI_INT, window));
  FIRST("put with signal", MPI_Put(from, n, MPI_INT, 1, data, n, MPI_INT, window); MPI_Win_flush(1, window);
        MPI_Accumulate(&one, 1, MPI_UINT64_T, 1, 0, 1, MPI_UINT64_T, MPI_SUM, window));
  ALL("broadcast", MPI_Bcast(from, n, MPI_INT, 0, WORLD));
  ALL("all-to-all", MPI_Alltoall(from, n / 2, MPI_INT, to, n / 2, MPI_INT, WORLD));
  ALL("collect", collect(n));
  ALL("sum", MPI_Allreduce(from, to, n, MPI_INT, MPI_SUM, WORLD));
  ALL("max", MPI_Allreduce(from, to, n, MPI_INT, MPI_MAX, WORLD));
  ALL("scan", scan(n));
  ALL("buffer", buffer = calloc(n, sizeof(int)); MPI_Barrier(WORLD); free(buffer));
}

// With an argument, the window is memory that MPI cannot map into the other process, as under RO.
int main(int argc, char **argv) {
  (void)argv;
  void *heap;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(WORLD, &rank);
  to = malloc(most * sizeof(int)), from = malloc(most * sizeof(int));
  if (!to || !from) return 1;
  for (int i = 0; i < most; i++) to[i] = from[i] = i & 1;
  size_t bytes = data + most * sizeof(int);
  if (argc > 1) MPI_Win_create(heap = malloc(bytes), bytes, 1, MPI_INFO_NULL, WORLD, &window);
  else MPI_Win_allocate(bytes, 1, MPI_INFO_NULL, WORLD, &heap, &window);
  memset(heap, 0, bytes);
  MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
  words("", 100);
  sized(" of 24 B", 6, 100);
  sized(" of 40 kB", 10002, 20);
  sized(" of 3 MB", 750002, 2);
  MPI_Barrier(WORLD);
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
  return MPI_Finalize();
}
