#include <fmt/core.h>

#include "generators.hpp"
#include "harness/errors.hpp"
#include "harness/program.hpp"
#include "harness/terminal.hpp"
#include "problem.hpp"
#include "read_graph.hpp"

namespace {

using bfs::Vertex;

constexpr std::size_t default_size = 1 << 18;
constexpr unsigned largest_scale = 62;

struct Flags {
  void read_generator(const std::string& text) {
    const std::size_t value = text.find(':') + 1;
    if (text.starts_with("kron:")) {
      kronecker_size = std::size_t{1} << gpulab::parse_count(text.substr(value), 0, largest_scale);
    } else if (text.starts_with("grid:")) {
      grid_side = gpulab::parse_count(text.substr(value));
    } else {
      throw gpulab::InputError(gpulab::quote(text) + " is neither kron:SCALE nor grid:SIDE");
    }
  }

  void read_source(const std::string& text) {
    from_largest_degree = text == "largest-degree";
    source_id = bfs::parse_whole_number(text);
    if (from_largest_degree || source_id) return;
    throw gpulab::InputError(gpulab::quote(text) + " is neither a vertex's id nor largest-degree");
  }

  std::optional<std::size_t> kronecker_size;
  std::optional<std::size_t> grid_side;
  std::optional<std::uint64_t> source_id;
  bool from_largest_degree = false;
  bool is_undirected = false;
};

bfs::EdgeList make_edges(const Flags& flags, const gpulab::Options& options) {
  const bfs::Budget budget{options.max_memory};
  if (!options.inputs.empty())
    return bfs::read_graph(options.only_input(), {options.table, flags.is_undirected, budget});
  if (flags.grid_side) return bfs::generate_grid(*flags.grid_side, budget);
  const std::size_t vertices = flags.kronecker_size.value_or(options.size.value_or(default_size));
  return bfs::generate_kronecker(vertices, options.seed, budget);
}

Vertex choose_source(const bfs::Graph& graph, const Flags& flags, bool is_generated) {
  if (flags.source_id) {
    if (const auto source = graph.vertex_with_id(*flags.source_id)) return *source;
    throw gpulab::InputError(fmt::format("--source: no vertex has the id {}; the lowest is {} and the highest is {}",
                                         *flags.source_id, graph.id_of(0), graph.id_of(graph.vertices() - 1)));
  }
  Vertex source = 0;
  // A third of a Kronecker graph's vertices have no edge, and a search from one would show nothing.
  while (is_generated && graph.neighbours(source).empty() && !graph.targets.empty()) ++source;
  for (Vertex v = 1; flags.from_largest_degree && v < graph.vertices(); ++v) {
    if (graph.neighbours(v).size() > graph.neighbours(source).size()) source = v;
  }
  return source;
}

}  // namespace

int main(int argc, char** argv) {
  gpulab::Program program("bfs", "Lesson 06: breadth-first search. --size counts the vertices of a Kronecker graph.");
  Flags flags;
  gpulab::CommandLine& line = program.flags();
  line.option(
      "--source", "ID|largest-degree", [&](const std::string& text) { flags.read_source(text); },
      "Where the search starts (default: the lowest id)");
  line.flag("--undirected", flags.is_undirected, "Follow each edge of --input both ways");
  line.option(
      "--generate", "kron:SCALE|grid:SIDE", [&](const std::string& text) { flags.read_generator(text); },
      "Generated input (default kron:18)");
  line.exclude("--generate", "--input");
  line.exclude("--generate", "--size");

  program.simulate_at(4096);
  return program.run(argc, argv, [&](const gpulab::Options& options) {
    bfs::Graph graph(make_edges(flags, options));
    const Vertex source = choose_source(graph, flags, options.inputs.empty());
    if (graph.neighbours(source).empty() && !graph.targets.empty()) {
      gpulab::print_note(fmt::format("no edge leaves vertex {}; try --source largest-degree", graph.id_of(source)));
    }
    return std::make_unique<bfs::Problem>(std::move(graph), source);
  });
}
