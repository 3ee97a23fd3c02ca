// The peer of many.go: a loop of MPI's one-sided calls, and one flush.
#define _GNU_SOURCE
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { count = 25600, words = 1 << 20 };

static MPI_Win window;
static int rank;
static int64_t local[count];

static MPI_Aint scattered(unsigned i) { return 8 * (i * 2654435761u % words); }

static void put(int i) { MPI_Put(local + i, 8, MPI_BYTE, 1, scattered(i), 8, MPI_BYTE, window); }
static void put_adjacent(int i) { MPI_Put(local + i, 8, MPI_BYTE, 1, 8 * i, 8, MPI_BYTE, window); }
static void add(int i) { MPI_Accumulate(local + i, 1, MPI_INT64_T, 1, scattered(i), 1, MPI_INT64_T, MPI_SUM, window); }

// These two flush after every 256, as 256 threads would wait. Thousands of open gets are far slower.
static void fetch_add(int i) {
  static const int64_t one = 1;
  MPI_Fetch_and_op(&one, local + i, MPI_INT64_T, 1, scattered(i), MPI_SUM, window);
  if (i % 256 == 255) MPI_Win_flush(1, window);
}

static void get(int i) {
  MPI_Get(local + i, 8, MPI_BYTE, 1, scattered(i), 8, MPI_BYTE, window);
  if (i % 256 == 255) MPI_Win_flush(1, window);
}

static void measure(const char *name, void (*operation)(int)) {
  double best = 1e9;
  for (int run = 0; run < 5; run++) {
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank != 0) continue;
    double start = MPI_Wtime();
    for (int i = 0; i < count; i++) operation(i);
    MPI_Win_flush(1, window);
    double took = MPI_Wtime() - start;
    if (took < best) best = took;
  }
  if (rank == 0) printf("%s\t%g\n", name, best);
}

int main(void) {
  int level, file = memfd_create("heap", 0);
  if (file < 0 || ftruncate(file, 8 * words) != 0) return 1;
  void *heap = mmap(NULL, 8 * words, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (heap == MAP_FAILED) return 1;
  for (int i = 0; i < count; i++) local[i] = i;

  MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Win_create(heap, 8 * words, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_lock_all(MPI_MODE_NOCHECK, window);
  measure("scattered puts", put);
  measure("adjacent puts", put_adjacent);
  measure("gets", get);
  measure("adds", add);
  measure("fetch-adds", fetch_add);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
  return MPI_Finalize();
}
