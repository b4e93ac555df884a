// What the Problem says of a variant's answer and its log: the record's result, --levels, --print and --output.
#include <fmt/format.h>

#include <algorithm>
#include <ostream>
#include <span>

#include "harness/memory.hpp"
#include "harness/workspace.hpp"
#include "io/input_file.hpp"
#include "io/print.hpp"
#include "problem.hpp"

namespace bfs {
namespace {

// The vertices of each depth, and the edges that leave them, by an answer that has passed its check.
std::vector<Queued> count_levels(const Problem& problem) {
  std::vector<Queued> levels;
  for (Vertex v = 0; v < problem.graph.vertices(); ++v) {
    const std::uint32_t depth = problem.depths[v];
    if (depth == unreached) continue;
    levels.resize(std::max<std::size_t>(levels.size(), depth + 1));
    ++levels[depth].vertices;
    levels[depth].edges += problem.graph.neighbours(v).size();
  }
  return levels;
}

// The same, but with the sizes that the variant's own frontiers had.
std::vector<Queued> count_frontiers(const Problem& problem, const Log& log) {
  std::vector<Queued> levels = count_levels(problem);
  const std::vector<Level>& logged = log.levels;
  levels.resize(std::max(levels.size(), logged.size()));
  for (std::size_t i = 0; i < logged.size(); ++i) levels[i].vertices = logged[i].queued.value_or(levels[i].vertices);
  return levels;
}

// As Gunrock has it: the excess, in per cent.
double redundance(std::uint64_t queued, std::uint64_t visited) {
  return queued > visited ? 100 * static_cast<double>(queued - visited) / static_cast<double>(visited) : 0;
}

// Empty for a variant that keeps no log.
std::optional<Queued> count_queued(const Problem& problem, const Log& log) {
  if (log.levels.empty() && !log.queued_vertices && !log.repeats) return std::nullopt;
  const Queued by_level = sum_of(count_frontiers(problem, log));
  if (log.repeats) return sum_of({by_level, *log.repeats});
  return Queued{log.queued_vertices.value_or(by_level.vertices), log.queued_edges.value_or(by_level.edges)};
}

gpulab::Fields queue_fields(const Problem& problem, const Queued& queued) {
  const Queued visited = sum_of(count_levels(problem));
  return {{"nodes_queued", queued.vertices},
          {"edges_queued", queued.edges},
          {"nodes_redundance", redundance(queued.vertices, visited.vertices)},
          {"edges_redundance", redundance(queued.edges, visited.edges)}};
}

// There are no measured times with --no-timing, or in the simulator.
gpulab::Fields level_fields(const Problem& problem, const Log& log, bool has_times) {
  std::vector<std::uint64_t> vertices;
  std::vector<std::uint64_t> edges;
  for (const Queued& level : count_frontiers(problem, log)) {
    vertices.push_back(level.vertices);
    edges.push_back(level.edges);
  }
  gpulab::Fields fields{{"level_vertices", vertices}, {"level_edges", edges}};
  if (log.levels.empty()) return fields;
  std::vector<std::uint64_t> is_bottom_up;
  std::vector<std::uint64_t> nanoseconds;
  for (const Level& level : log.levels) {
    is_bottom_up.push_back(level.direction == Direction::bottom_up ? 1 : 0);
    nanoseconds.push_back(static_cast<std::uint64_t>(level.ms * 1e6));
  }
  fields.emplace_back("level_bottom_up", is_bottom_up);
  if (has_times) fields.emplace_back("level_ns", nanoseconds);
  return fields;
}

gpulab::Fields exchange_fields(const Log& log) {
  if (!log.exchange) return {};
  return {{"cut_edges", log.exchange->cut_edges},
          {"bytes_exchanged", log.exchange->bytes},
          {"peer_access", log.exchange->has_peer_access}};
}

std::string name_of(PartitionMethod method) { return method == PartitionMethod::random ? "random" : "block"; }

std::string on_screen(const Graph& graph, Vertex v) {
  return v == unreached ? "none" : gpulab::printable(graph.name_of(v));
}

std::string in_csv(const Graph& graph, Vertex v) {
  if (v == unreached) return "-1";
  return graph.names.empty() ? graph.name_of(v) : gpulab::csv_text(graph.names[v]);
}

}  // namespace

gpulab::Fields Problem::result(std::optional<double> compute_ms) const {
  const std::vector<Queued> levels = count_levels(*this);
  const Queued visited = sum_of(levels);
  std::uint64_t sum = 0;
  for (std::size_t depth = 0; depth < levels.size(); ++depth) sum += depth * levels[depth].vertices;
  gpulab::Fields fields{{"nodes_visited", visited.vertices},
                        {"edges_visited", visited.edges},
                        {"max_depth", std::uint64_t{levels.size() - 1}},
                        {"sum_of_depths", sum},
                        {"search_depth", std::uint64_t{levels.size()}}};
  if (compute_ms && *compute_ms > 0) fields.emplace_back("m_teps", rate(*compute_ms).value);
  return fields;
}

Log* Problem::start_log(gpulab::Workspace& workspace) const {
  const auto log = std::make_shared<Log>(workspace);
  workspace.account_with([this, log](bool was_timed) {
    return gpulab::Account{exchange_fields(*log), details(*log, was_timed), breakdown(*log, was_timed),
                           notes(*log, was_timed)};
  });
  return log.get();
}

gpulab::Fields Problem::details(const Log& log, bool was_timed) const {
  gpulab::Fields fields{{"dataset", settings.dataset},
                        {"source_vertex", graph.id_of(source)},
                        {"load_time", settings.load_ms},
                        {"preprocess_time", log.preprocess_ms},
                        {"num_gpus", std::uint64_t{log.gpus.size()}},
                        {"device_list", log.gpus},
                        {"partition_method", name_of(settings.partition_method)},
                        {"partition_seed", settings.partition_seed},
                        {"direction_optimized", log.switches_direction},
                        {"idempotent", log.is_idempotent},
                        {"mark_predecessors", settings.wants_parents},
                        {"undirected", graph.is_undirected}};
  const auto append = [&](const gpulab::Fields& more) { fields.insert(fields.end(), more.begin(), more.end()); };
  if (const std::optional<Queued> queued = count_queued(*this, log)) append(queue_fields(*this, *queued));
  if (log.switches_direction) append({{"alpha", settings.alpha}, {"beta", settings.beta}});
  if (settings.shows_levels) append(level_fields(*this, log, was_timed));
  if (was_timed && settings.random_samples) {
    std::vector<std::uint64_t> sources;
    std::vector<std::uint64_t> edges;
    for (std::size_t i = 0; i < *settings.random_samples; ++i) {
      sources.push_back(graph.id_of(references_[i % references_.size()].source));
      edges.push_back(references_[i % references_.size()].edges);
    }
    append({{"sample_sources", sources}, {"sample_edges", edges}});
  }
  return fields;
}

std::string Problem::breakdown(const Log& log, bool was_timed) const {
  if (!settings.shows_levels) return "";
  std::string text = fmt::format("{:>9}{:>13}{:>13}{:>12}{:>11}\n", "level", "frontier", "edges", "direction", "ms");
  const std::vector<Queued> frontiers = count_frontiers(*this, log);
  for (std::size_t i = 0; i < frontiers.size(); ++i) {
    std::string direction = "-";
    std::string time = "-";
    if (i < log.levels.size()) {
      direction = log.levels[i].direction == Direction::bottom_up ? "bottom-up" : "top-down";
      if (log.levels[i].method != nullptr) direction = log.levels[i].method;
      if (was_timed) time = fmt::format("{:.4f}", log.levels[i].ms);
    }
    text +=
        fmt::format("{:>9}{:>13}{:>13}{:>12}{:>11}\n", i, frontiers[i].vertices, frontiers[i].edges, direction, time);
  }
  return text;
}

std::vector<std::string> Problem::notes(const Log& log, bool was_timed) const {
  std::vector<std::string> notes;
  if (was_timed && settings.random_samples) {
    notes.emplace_back(
        "each sample has a source of its own, which adds to the spread; the result is that of one which "
        "reaches the median number of edges");
  }
  if (settings.shows_levels && log.levels.empty()) {
    notes.emplace_back("it logs no levels, so --levels shows those of its answer, with no direction or time");
  } else if (settings.shows_levels && was_timed) {
    notes.emplace_back("the levels are timed in one further run");
  }
  if (const std::optional<Queued> queued = count_queued(*this, log)) {
    const std::uint64_t repeats = queued->vertices - std::min(queued->vertices, references_[asked_].vertices);
    if (repeats > 0)
      notes.push_back(fmt::format("{} of the {} vertices that it queued were repeats", repeats, queued->vertices));
  }
  if (log.exchange && log.gpus.size() > 1) {
    notes.push_back(fmt::format("{} parts ({}) cut {} of the {} edges, and exchanged {}", log.gpus.size(),
                                name_of(settings.partition_method), log.exchange->cut_edges, graph.targets.size(),
                                gpulab::format_bytes(static_cast<double>(log.exchange->bytes))));
  }
  return notes;
}

// Of a deep search, the widest level of each run of levels.
gpulab::Fields Problem::picture() const {
  constexpr std::size_t most_levels = 256;
  const std::vector<Queued> levels = count_levels(*this);
  const std::size_t stride = gpulab::divide_up(levels.size(), most_levels);
  std::vector<std::uint64_t> numbers;
  std::vector<std::uint64_t> vertices;
  std::vector<std::uint64_t> edges;
  for (std::size_t first = 0; first < levels.size(); first += stride) {
    const std::span<const Queued> run = std::span(levels).subspan(first, std::min(stride, levels.size() - first));
    const auto widest = std::ranges::max_element(run, {}, &Queued::vertices);
    numbers.push_back(first + static_cast<std::size_t>(widest - run.begin()));
    vertices.push_back(widest->vertices);
    edges.push_back(widest->edges);
  }
  return {{"kind", "frontier"}, {"size", std::uint64_t{size()}}, {"depth", std::uint64_t{levels.size()}},
          {"levels", numbers},  {"vertices", vertices},          {"edges", edges}};
}

void Problem::print(std::ostream& out) const {
  constexpr Vertex most_rows = 20;
  constexpr std::size_t most_neighbours = 6;
  out << fmt::format("{:>11}{:>11}{}  edges to\n", "vertex", "depth", settings.wants_parents ? "     parent" : "");
  for (Vertex v = 0; v < std::min(graph.vertices(), most_rows); ++v) {
    out << fmt::format("{:>11}{:>11} ", on_screen(graph, v), depth_text(depths[v]));
    if (settings.wants_parents) out << fmt::format("{:>10} ", on_screen(graph, parents[v]));
    const std::span<const Vertex> all = graph.neighbours(v);
    for (const Vertex neighbour : all.first(std::min(all.size(), most_neighbours)))
      out << ' ' << on_screen(graph, neighbour);
    out << (all.size() > most_neighbours ? fmt::format(" ... ({})\n", all.size()) : "\n");
  }
  if (graph.vertices() > most_rows) out << fmt::format("{:>11} ({})\n", "...", graph.vertices());
}

void Problem::write_answer(std::ostream& out) const {
  out << (settings.wants_parents ? "vertex,depth,parent\n" : "vertex,depth\n");
  for (Vertex v = 0; v < graph.vertices(); ++v) {
    out << in_csv(graph, v) << ',' << (depths[v] == unreached ? -1 : std::int64_t{depths[v]});
    if (settings.wants_parents) out << ',' << in_csv(graph, parents[v]);
    out << '\n';
  }
}

}  // namespace bfs
