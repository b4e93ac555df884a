// Breadth-first search on one CPU core: the fewest edges from vertex 0 to every other.
//
//   g++ -std=c++20 -O2 cpu.cpp -o cpu && ./cpu
#include <chrono>
#include <cstdio>
#include <vector>

constexpr unsigned side = 300;
constexpr unsigned n = side * side;
constexpr int unreached = -1;

// Compressed sparse rows: the edges that leave v go to targets[offsets[v]], and on up to targets[offsets[v + 1] - 1].
struct Graph {
  std::vector<unsigned> offsets{0};
  std::vector<unsigned> targets;
};

// A square lattice. From its corner, the depth of a vertex is its row plus its column.
Graph make_lattice() {
  Graph graph;
  for (unsigned v = 0; v < n; ++v) {
    if (v / side > 0) graph.targets.push_back(v - side);
    if (v % side > 0) graph.targets.push_back(v - 1);
    if (v % side < side - 1) graph.targets.push_back(v + 1);
    if (v / side < side - 1) graph.targets.push_back(v + side);
    graph.offsets.push_back(static_cast<unsigned>(graph.targets.size()));
  }
  return graph;
}

bool is_right(const std::vector<int>& depths) {
  for (unsigned v = 0; v < n; ++v) {
    if (depths[v] == static_cast<int>(v / side + v % side)) continue;
    std::printf("wrong: the depth of vertex %u is %d, expected %u\n", v, depths[v], v / side + v % side);
    return false;
  }
  return true;
}

int main() {
  const Graph graph = make_lattice();
  std::vector<int> depths(n, unreached);
  depths[0] = 0;

  const auto start = std::chrono::steady_clock::now();
  // Vertices join the queue in order of depth, so the first path that reaches one is a shortest.
  std::vector<unsigned> queue{0};
  for (std::size_t front = 0; front < queue.size(); ++front) {
    const unsigned v = queue[front];
    for (unsigned edge = graph.offsets[v]; edge < graph.offsets[v + 1]; ++edge) {
      const unsigned neighbour = graph.targets[edge];
      if (depths[neighbour] != unreached) continue;
      depths[neighbour] = depths[v] + 1;
      queue.push_back(neighbour);
    }
  }
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;

  if (!is_right(depths)) return 1;
  std::printf("right: %u vertices in %.3f ms\n", n, time.count());
}
