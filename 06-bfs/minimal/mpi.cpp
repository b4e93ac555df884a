// Breadth-first search with MPI. Each rank owns some of the vertices, and sends each neighbour that it finds to the
// rank that owns it.
//
//   mpicxx -std=c++20 -O2 mpi.cpp -o mpi && mpirun -n 2 ./mpi
#include <mpi.h>

#include <cstdint>
#include <cstdio>
#include <numeric>
#include <vector>

constexpr unsigned n = 1'000'003;  // a prime, so that the shares are never all of one size
constexpr unsigned degree = 8;
constexpr int unreached = -1;

// A directed graph that looks random. Any rank can work out any edge, so none has to be sent its part of the graph.
unsigned target_of(unsigned v, unsigned edge) {
  const std::uint64_t mixed = (std::uint64_t{v} * degree + edge + 1) * 0x9E3779B97F4A7C15;
  return static_cast<unsigned>((mixed ^ (mixed >> 32)) % n);
}

// Sends outboxes[r] to rank r, for every r, and returns all that was sent to this rank. Adds its time in MPI to
// `seconds`.
std::vector<unsigned> deliver(const std::vector<std::vector<unsigned>>& outboxes, double& seconds) {
  // MPI takes all the messages as one array, with the length and the start of each.
  std::vector<unsigned> sent;
  std::vector<int> sent_counts;
  std::vector<int> sent_starts;
  for (const std::vector<unsigned>& outbox : outboxes) {
    sent_counts.push_back(static_cast<int>(outbox.size()));
    sent_starts.push_back(static_cast<int>(sent.size()));
    sent.insert(sent.end(), outbox.begin(), outbox.end());
  }

  // A receiver must make room first, so the lengths travel before the vertices do.
  std::vector<int> counts(outboxes.size());
  double start = MPI_Wtime();
  MPI_Alltoall(sent_counts.data(), 1, MPI_INT, counts.data(), 1, MPI_INT, MPI_COMM_WORLD);
  seconds += MPI_Wtime() - start;
  std::vector<int> starts(outboxes.size());
  std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  std::vector<unsigned> received(static_cast<unsigned>(starts.back() + counts.back()));

  start = MPI_Wtime();
  MPI_Alltoallv(sent.data(), sent_counts.data(), sent_starts.data(), MPI_UNSIGNED, received.data(), counts.data(),
                starts.data(), MPI_UNSIGNED, MPI_COMM_WORLD);
  seconds += MPI_Wtime() - start;
  return received;
}

// Vertex v belongs to rank v % ranks, and has place v / ranks in that rank's arrays. Returns this rank's depths.
std::vector<int> search(const std::vector<unsigned>& targets, unsigned rank, unsigned ranks, double& communicating) {
  std::vector<int> depths(targets.size() / degree, unreached);
  std::vector<std::vector<unsigned>> outboxes(ranks);
  std::vector<unsigned> arrived;
  if (rank == 0) arrived.push_back(0);  // the source

  for (int level = 0;; ++level) {
    int claimed = 0;
    for (const unsigned v : arrived) {
      // Only the owner knows whether v has been reached. Nobody else writes its depth, so the claim needs no atomic.
      const unsigned place = v / ranks;
      if (depths[place] != unreached) continue;
      depths[place] = level;
      ++claimed;
      for (unsigned edge = 0; edge < degree; ++edge) {
        const unsigned neighbour = targets[place * degree + edge];
        outboxes[neighbour % ranks].push_back(neighbour);
      }
    }
    // A rank whose own frontier is empty must go on, since the others may still find vertices for it.
    const double start = MPI_Wtime();
    MPI_Allreduce(MPI_IN_PLACE, &claimed, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    communicating += MPI_Wtime() - start;
    if (claimed == 0) return depths;

    arrived = deliver(outboxes, communicating);
    for (std::vector<unsigned>& outbox : outboxes) outbox.clear();
  }
}

// Against the search of cpu.cpp, which this rank makes of the whole graph, alone.
bool is_right(const std::vector<int>& depths, unsigned rank, unsigned ranks) {
  std::vector<int> expected(n, unreached);
  expected[0] = 0;
  std::vector<unsigned> queue{0};
  for (std::size_t front = 0; front < queue.size(); ++front) {
    for (unsigned edge = 0; edge < degree; ++edge) {
      const unsigned neighbour = target_of(queue[front], edge);
      if (expected[neighbour] != unreached) continue;
      expected[neighbour] = expected[queue[front]] + 1;
      queue.push_back(neighbour);
    }
  }
  for (unsigned v = rank; v < n; v += ranks) {
    if (depths[v / ranks] == expected[v]) continue;
    std::printf("the depth of vertex %u is %d, expected %d\n", v, depths[v / ranks], expected[v]);
    return false;
  }
  return true;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int number = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &number);
  const auto rank = static_cast<unsigned>(number);
  MPI_Comm_size(MPI_COMM_WORLD, &number);
  const auto ranks = static_cast<unsigned>(number);

  // The rows of this rank's vertices. They all have one length, so they need no offsets.
  std::vector<unsigned> targets;
  for (unsigned v = rank; v < n; v += ranks) {
    for (unsigned edge = 0; edge < degree; ++edge) targets.push_back(target_of(v, edge));
  }

  std::vector<int> depths;
  double seconds = 0;
  double communicating = 0;
  for (int run = 0; run < 2; ++run) {  // the first run also connects the ranks, so the second is the one to time
    communicating = 0;
    MPI_Barrier(MPI_COMM_WORLD);  // or the clock would count the wait for a rank that has not yet begun
    const double start = MPI_Wtime();
    depths = search(targets, rank, ranks, communicating);
    seconds = MPI_Wtime() - start;
  }

  int ok = is_right(depths, rank, ranks) ? 1 : 0;
  MPI_Allreduce(MPI_IN_PLACE, &ok, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
  if (rank == 0) {
    std::printf("%s: %u vertices and %u edges\n", ok ? "right" : "wrong", n, n * degree);
    std::printf("rank 0 of %u took %.3f ms: %.3f computing, %.3f communicating or waiting for other ranks\n", ranks,
                1e3 * seconds, 1e3 * (seconds - communicating), 1e3 * communicating);
  }
  MPI_Finalize();
  return ok ? 0 : 1;
}
