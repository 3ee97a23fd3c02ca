// The MPI calls that the RO backend makes for a put and a quiet, made from C.
#define _GNU_SOURCE
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { large = 1 << 20 };

static char source[large];
static MPI_Win window;
static int rank;

// measure prints the best of five runs of n rounds, as rank 0 sees it.
static void measure(const char *name, int n, int bytes) {
  double best = 1e9;
  for (int run = 0; run < 5; run++) {
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int i = 0; i < n && rank == 0; i++) {
      MPI_Put(source, bytes, MPI_BYTE, 1, 0, bytes, MPI_BYTE, window);
      MPI_Win_flush(1, window);
    }
    double each = (MPI_Wtime() - start) / n;
    if (each < best) best = each;
  }
  if (rank == 0) printf("%s\t%g\n", name, best);
}

int main(void) {
  int level, file = memfd_create("heap", 0);
  if (file < 0 || ftruncate(file, large) != 0) return 1;
  void *heap = mmap(NULL, large, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (heap == MAP_FAILED) return 1;
  memset(source, 1, large);

  MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win_create(heap, large, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
  measure("put + quiet", 3000, 8);
  measure("1 MiB put", 100, large);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
  return MPI_Finalize();
}
