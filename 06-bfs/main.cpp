#include <fmt/format.h>

#include <bit>
#include <filesystem>

#include "harness/errors.hpp"
#include "harness/program.hpp"
#include "harness/terminal.hpp"
#include "input/generators.hpp"
#include "input/read_graph.hpp"
#include "input/sources.hpp"
#include "problem.hpp"

namespace {

constexpr std::size_t default_size = 1 << 18;
constexpr unsigned largest_scale = 62;
constexpr std::size_t default_random_sources = 16;
constexpr std::size_t most_parts = 64;

struct Flags {
  void declare(gpulab::CommandLine& line) {
    line.option(
        "--source", "ID|NAME|random|largest-degree",
        [&](const std::string& text) { source = bfs::SourceChoice::parse(text); },
        "Where the search starts (default: the lowest id, or the first name)");
    line.flag("--undirected", is_undirected, "Follow each edge of --input both ways");
    line.option(
        "--generate", "kron:SCALE|grid:SIDE", [&](const std::string& text) { read_generator(text); },
        "Generated input (default kron:18)");
    line.exclude("--generate", "--input");
    line.exclude("--generate", "--size");
    line.flag("--predecessors", settings.wants_parents, "Find each vertex's parent too");
    line.flag("--levels", settings.shows_levels, "Show each level's frontier, edges, direction and time");
    line.amount("--alpha", "A", alpha,
                fmt::format("Go bottom-up once the frontier has over 1/A of the edges (default {})", settings.alpha));
    line.amount("--beta", "B", beta,
                fmt::format("Stay bottom-up while it has over 1/B of the vertices (default {})", settings.beta));
    line.choice("--partition-method", settings.partition_method, {"random", "block"},
                "How vertices are shared out among --device A,B");
    line.option(
        "--partition-seed", "N", [&](const std::string& text) { partition_seed = gpulab::parse_count(text, 0); },
        "Seed of the random partition (default: --seed)");
  }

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

  std::optional<std::size_t> kronecker_size;
  std::optional<std::size_t> grid_side;
  bfs::SourceChoice source;
  bool is_undirected = false;
  std::optional<double> alpha;
  std::optional<double> beta;
  std::optional<std::uint64_t> partition_seed;
  bfs::Settings settings;
};

// Sets `dataset` to its name: a file's has no folder and no extension, as in Gunrock.
bfs::EdgeList make_edges(const Flags& flags, const gpulab::Options& options, std::string& dataset) {
  const bfs::Budget budget{options.max_memory};
  if (!options.inputs.empty()) {
    const std::filesystem::path path = options.only_input();
    dataset = (path.extension() == ".gz" ? path.stem() : path).stem().string();
    return bfs::read_graph(options.only_input(), {options.table, flags.is_undirected, budget});
  }
  gpulab::show_progress("generating the edges");
  if (flags.grid_side) {
    dataset = fmt::format("grid:{}", *flags.grid_side);
    return bfs::generate_grid(*flags.grid_side, budget);
  }
  const std::size_t vertices = flags.kronecker_size.value_or(options.size.value_or(default_size));
  dataset = std::has_single_bit(vertices) ? fmt::format("kron:{}", std::countr_zero(vertices)) : "kron";
  return bfs::generate_kronecker(vertices, options.seed, budget);
}

std::unique_ptr<bfs::Problem> make_problem(const Flags& flags, const gpulab::Options& options) {
  bfs::Settings settings = flags.settings;
  settings.alpha = flags.alpha.value_or(settings.alpha);
  settings.has_given_alpha = flags.alpha.has_value();
  settings.beta = flags.beta.value_or(settings.beta);
  settings.devices = options.cuda_devices;
  settings.partition_seed = flags.partition_seed.value_or(options.seed);

  bfs::Graph graph(bfs::EdgeList{});
  settings.load_ms = gpulab::host_time_ms([&] { graph = bfs::Graph(make_edges(flags, options, settings.dataset)); });

  std::vector<bfs::Vertex> sources;
  if (flags.source.rule == bfs::SourceChoice::Rule::random) {
    settings.random_samples = options.no_timing ? 1 : options.repeat.value_or(default_random_sources);
    sources = bfs::random_sources(graph, *settings.random_samples, options.seed);
  } else {
    sources = {bfs::choose_source(graph, flags.source, options.inputs.empty())};
  }
  gpulab::show_progress("finding the right answer");
  return std::make_unique<bfs::Problem>(std::move(graph), sources, std::move(settings));
}

}  // namespace

int main(int argc, char** argv) {
  gpulab::Program program("bfs", "Lesson 06: breadth-first search. --size counts the vertices of a Kronecker graph.");
  Flags flags;
  flags.declare(program.flags());
  program.allow_devices(most_parts);
  program.simulate_at(4096);
  return program.run(argc, argv, [&](const gpulab::Options& options) { return make_problem(flags, options); });
}
