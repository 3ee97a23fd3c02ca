// The peer of collectives.go.
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

// The best of a hundred runs of n rounds, as rank 0 sees it.
#define MEASURE(format, body)                         \
  do {                                                \
    double best = 1e9;                                \
    for (int run = 0; run < 100; run++) {               \
      MPI_Barrier(MPI_COMM_WORLD);                    \
      double start = MPI_Wtime();                     \
      for (int i = 0; i < rounds; i++) { body; }      \
      double each = (MPI_Wtime() - start) / rounds;   \
      if (each < best) best = each;                   \
    }                                                 \
    if (rank == 0) printf(format "\t%g\n", size, best); \
  } while (0)

// Our collectives are barriers too.
#define BOTH(format, call) \
  MEASURE(format, call);   \
  MEASURE(format " and a barrier", call; MPI_Barrier(MPI_COMM_WORLD))

enum { large = (16 << 20) / 8 };

static int rank;
static double *to, *from;

static void measure(const char *size, int n, int rounds) {
  int block = n > 1 ? n / 2 : 1;
  BOTH("reduce of %s", MPI_Allreduce(from, to, n, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD));
  BOTH("broadcast of %s", MPI_Bcast(from, n, MPI_DOUBLE, 0, MPI_COMM_WORLD));
  BOTH("all-to-all of %s", MPI_Alltoall(from, block, MPI_DOUBLE, to, block, MPI_DOUBLE, MPI_COMM_WORLD));
}

int main(void) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  to = malloc(8 * large), from = malloc(8 * large);
  if (!to || !from) return 1;
  for (int i = 0; i < large; i++) to[i] = from[i] = i;
  measure("8 bytes", 1, 1000);
  measure("16 MiB", large, 1);
  return MPI_Finalize();
}
