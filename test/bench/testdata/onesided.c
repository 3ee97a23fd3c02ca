// The peer of ro.go: the same operations as MPI's one-sided calls, made from C.
#define _GNU_SOURCE
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { large = 1 << 20 };

static char source[large];
static MPI_Win window;
static int rank;
static volatile uint64_t *heap;

static void put(int bytes) {
  MPI_Put(source, bytes, MPI_BYTE, 1 - rank, 64, bytes, MPI_BYTE, window);
  MPI_Win_flush(1 - rank, window);
}

static void small_put(void) {
  if (rank == 0) put(8);
}

static void large_put(void) {
  if (rank == 0) put(large);
}

static void get(void) {
  uint64_t word;
  if (rank == 0) MPI_Get(&word, 8, MPI_BYTE, 1, 8, 8, MPI_BYTE, window), MPI_Win_flush(1, window);
}

static void fetch_add(void) {
  uint64_t one = 1, old;
  if (rank == 0) MPI_Fetch_and_op(&one, &old, MPI_UINT64_T, 1, 8, MPI_SUM, window), MPI_Win_flush(1, window);
}

// MPI orders a put before an atomic only by a flush between them.
static void put_signal(void) {
  uint64_t one = 1, old;
  put(64);
  MPI_Fetch_and_op(&one, &old, MPI_UINT64_T, 1 - rank, 0, MPI_SUM, window);
  MPI_Win_flush(1 - rank, window);
}

static void round_trip(void) {
  static uint64_t round;
  round++;
  if (rank == 0) put_signal();
  for (int found; heap[0] < round;) MPI_Iprobe(rank, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  if (rank == 1) put_signal();
}

// measure prints the best of a hundred runs of n rounds, as rank 0 sees it.
static void measure(const char *name, int n, void (*round)(void)) {
  double best = 1e9;
  for (int run = 0; run < 100; run++) {
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (int i = 0; i < n; i++) round();
    double each = (MPI_Wtime() - start) / n;
    if (each < best) best = each;
  }
  if (rank == 0) printf("%s\t%g\n", name, best);
}

int main(void) {
  int level, file = memfd_create("heap", 0);
  if (file < 0 || ftruncate(file, 2 * large) != 0) return 1;
  heap = mmap(NULL, 2 * large, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (heap == MAP_FAILED) return 1;
  memset(source, 1, large);

  MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win_create((void *)heap, 2 * large, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
  measure("put + quiet", 50, small_put);
  measure("get", 50, get);
  measure("fetch-add", 50, fetch_add);
  measure("put with signal, round trip", 20, round_trip);
  measure("1 MiB put", 3, large_put);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
  return MPI_Finalize();
}
