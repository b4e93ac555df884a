// Launches auto_kernel.cuh with as much memory as there is, or else falls back on another step.
#include <memory>
#include <vector>

#include "auto_kernel.cuh"
#include "cooperative.cuh"
#include "expert/auto_host.hpp"
#include "expert/fallbacks.hpp"
#include "expert/methods.hpp"

namespace bfs::cuda {

Plan thread_per_vertex(const Job& job, Workspace& gpu);
Plan queue(const Job& job, Workspace& gpu);
Plan balanced(const Job& job, Workspace& gpu);
Plan run_ahead(const Job& job, Workspace& gpu);
Plan partitioned(const HostJob& job, Workspace& gpu);

namespace {

template <class T>
std::vector<T> read_array(const T* on_device, std::size_t count) {
  std::vector<T> values(count);
  CUDA_CHECK(cudaMemcpy(values.data(), on_device, count * sizeof(T), cudaMemcpyDeviceToHost));
  return values;
}

// A cycle has no fixed length, so each stretch gets its share of the kernel's time.
std::vector<Level> read_levels(const Job& job, const Equipment& kit, double kernel_ms) {
  const std::vector<Stretch> stretches = read_array(kit.stretches, read_back(kit.summary).stretches);
  double cycles = 0;
  for (const Stretch& stretch : stretches) cycles += static_cast<double>(stretch.ticks);
  return levels_of(stretches, read_array(job.depths, job.n), kernel_ms / cycles);
}

Equipment equip(const Job& job, Workspace& gpu, unsigned blocks) {
  Equipment kit{
      .search = Search(job, gpu, InEdges()), .findings = gpu.scratch<Findings>(3), .summary = gpu.scratch<Summary>(1)};
  kit.search.in = if_not_skipped([&] { return InEdges(job, gpu); });
  kit.table = if_not_skipped([&] { return gpu.scratch<Row>(job.n); });
  kit.rules =
      make_rules(*job.problem, {blocks, search_threads, kit.search.in.sources != nullptr, kit.table != nullptr});
  return kit;
}

Plan every_method(const Job& job, Workspace& gpu) {
  require_tally_fits(job.problem->graph);
  const CooperativeKernel launch(gpu, search_all, useful_blocks(job.problem->graph, search_threads), search_threads);
  const Equipment kit = equip(job, gpu, launch.blocks());
  Equipment logging = kit;
  logging.counts_repeats = true;
  if (job.problem->settings.shows_levels) {
    logging.stretches = if_not_skipped([&] { return gpu.scratch<Stretch>(job.n); });
  }
  const auto steps_used = std::make_shared<std::uint32_t>();
  gpu.say_picked([=] { return name_methods(*steps_used); });
  return {[=, &gpu] {
    if (!job.log->is_on()) return launch(kit, job.current_source());
    if (logging.stretches != nullptr) {
      job.log->levels = read_levels(job, logging, gpu.time_ms([&] { launch(logging, job.current_source()); }));
    } else {
      launch(logging, job.current_source());
    }
    const Summary summary = read_back(kit.summary);
    job.log->repeats = {summary.repeats.vertices, summary.repeats.edges};
    *steps_used = summary.steps_used;
  }};
}

}  // namespace

Plan pick_method(const HostJob& on_host, Workspace& gpu) {
  Problem& problem = *on_host.problem;
  const std::size_t answer_bytes = sizeof(Vertex) * (problem.depths.size() + problem.parents.size());
  if (problem.settings.devices.size() > 1 && !gpu.has_room_for(problem.graph.bytes() + answer_bytes)) {
    gpu.say_picked("partitioned");
    return partitioned(on_host, gpu);
  }
  const Job job(problem, gpu);
  // A handful of vertices is searched sooner than so long a kernel is fetched into the cache.
  constexpr Vertex handful = 64;
  const bool is_handful =
      job.n <= handful && mean_degree(problem.graph) <= row_places && !problem.settings.has_given_alpha;
  using Choice = Option<Job, Workspace>;
  const Choice best = is_handful ? Choice{"run-ahead", balanced_bytes(job.n), run_ahead}
                                 : Choice{nullptr, search_bytes(job.n), every_method};
  return first_that_fits(job, gpu,
                         {best,
                          {"balanced", balanced_bytes(job.n), balanced},
                          {"queue", queue_bytes(job.n), queue},
                          {"thread-per-vertex", 0, thread_per_vertex}});
}

}  // namespace bfs::cuda
