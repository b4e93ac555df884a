// Sums a vector with MPI. Each process holds one slice of it and sums that, and MPI adds up the processes' sums.
//
//   mpicxx -std=c++20 -O2 mpi.cpp -o mpi && mpirun -n 2 ./mpi
//
// mpirun starts this whole program several times. The copies are called ranks, and they share no memory. An MPI call
// that fails ends them all, so there are no error codes to check.
#include <mpi.h>

#include <cinttypes>
#include <cstdio>
#include <numeric>
#include <vector>

constexpr std::int64_t n = 50'000'017;  // a prime, so that the slices are never all of one length

std::int64_t sum(const std::vector<int>& values) {
  std::int64_t total = 0;
  for (const int value : values) total += value;
  return total;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);  // MPI_COMM_WORLD is the group of all the ranks
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  // The vector is 1, 2, ..., n. No rank ever holds all of it: each slice begins where the one before it ends.
  const std::int64_t first = n * rank / ranks;
  const std::int64_t end = n * (rank + 1) / ranks;
  std::vector<int> slice(static_cast<std::size_t>(end - first));
  std::iota(slice.begin(), slice.end(), static_cast<int>(first + 1));

  std::int64_t total = 0;
  double computing = 0;
  double communicating = 0;
  for (int run = 0; run < 2; ++run) {  // the first run also connects the ranks, so the second is the one to time
    MPI_Barrier(MPI_COMM_WORLD);       // or the clock would count the wait for a rank that has not yet begun
    const double start = MPI_Wtime();
    const std::int64_t partial = sum(slice);
    computing = MPI_Wtime() - start;
    // Every rank must make this call. Only rank 0 gets the total, and it cannot have that before the slowest is done.
    MPI_Reduce(&partial, &total, 1, MPI_INT64_T, MPI_SUM, /*root=*/0, MPI_COMM_WORLD);
    communicating = MPI_Wtime() - start - computing;
  }
  MPI_Finalize();
  if (rank != 0) return 0;

  constexpr std::int64_t expected = n * (n + 1) / 2;
  std::printf("%s: the sum is %" PRId64 ", expected %" PRId64 "\n", total == expected ? "right" : "wrong", total,
              expected);
  std::printf("rank 0 of %d took %.3f ms: %.3f computing, %.3f communicating or waiting for other ranks\n", ranks,
              1e3 * (computing + communicating), 1e3 * computing, 1e3 * communicating);
  return total == expected ? 0 : 1;
}
