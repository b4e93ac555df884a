// Launches auto.cl, step after step, until one finds nothing.
#include <memory>
#include <vector>

#include "batches.hpp"
#include "expert/auto_host.hpp"
#include "expert/fallbacks.hpp"
#include "phases.hpp"

namespace bfs::opencl {

Plan thread_per_vertex(const Job& job, Workspace& gpu);
Plan queue(const Job& job, Workspace& gpu);
Plan balanced(const Job& job, Workspace& gpu);

namespace {

class AutoSearch {
 public:
  AutoSearch(const Job& job, Workspace& gpu)
      : job_(job),
        gpu_(gpu),
        search_(job, gpu, InEdges()),
        grid_(search_.queues.up_to_full(useful_blocks(job.problem->graph, tile_threads) * tile_threads)),
        start_(kernel("start")),
        take_step_(kernel("take_step")),
        mend_parents_(kernel("mend_parents")),
        courses_(gpu.scratch<Course>(2)),
        findings_(gpu.scratch<Findings>(3)),
        repeats_(gpu.scratch<Queued>(1)) {
    search_.in = if_not_skipped([&] { return InEdges(job, gpu); });
    table_ = if_not_skipped([&] { return gpu.scratch<cl_uint>(std::size_t{job.n} * row_places); });
    // A group that had to wait for another to end would start a whole round behind, and find only detours to mend.
    constexpr std::size_t groups_per_compute_unit = 4;
    const std::size_t at_once = groups_per_compute_unit * gpu.device().getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>();
    const auto groups = static_cast<unsigned>(std::min(at_once, grid_.items[0] / tile_threads));
    rules_ = make_rules(*job.problem, {groups, tile_threads, search_.in.offsets() != nullptr, table_() != nullptr});
    if (job.problem->settings.shows_levels) gpu.note("--levels waits after each step, which the timed runs do not");
  }

  void run() {
    const bool logs_levels = job_.log->is_on() && job_.problem->settings.shows_levels;
    const cl::Buffer repeats = job_.log->is_on() ? repeats_ : cl::Buffer();
    stretches_.clear();
    search_.launch(start_, grid_, job_.current_source(), Course::at_start(rules_), courses_, findings_, repeats);
    const auto launch = [&](cl_uint step) {
      search_.launch(take_step_, grid_, step, rules_, table_, courses_, findings_, repeats);
    };
    Findings last;
    launch_in_batches([&](cl_uint step) { logs_levels ? launch_and_log(step, launch) : launch(step); },
                      [&](cl_uint steps) {
                        last = read_back<Findings>(gpu_, findings_, steps % 3);
                        return last.tally == 0;
                      });
    steps_used_ = last.steps_used;
    const bool has_run_ahead = (steps_used_ & flag_of(Step::run_ahead)) != 0;
    if (has_run_ahead && job_.problem->settings.wants_parents) search_.launch(mend_parents_, grid_);

    if (!job_.log->is_on()) return;
    job_.log->repeats = read_back<Queued>(gpu_, repeats_);
    if (logs_levels) job_.log->levels = levels_of(stretches_, read_depths(), 1e-6);
  }

  std::string methods() const { return name_methods(steps_used_); }

 private:
  Kernel kernel(const char* name) const {
    static_assert(tries == edges_per_thread + 1, "a work-item appends the ends of its edges, and its seed");
    return gpu_.kernel("auto.cl", name,
                       search_.options + define("EDGES_PER_ITEM", edges_per_thread) + define("ROW_PLACES", row_places) +
                           define("MOST_LEAD", most_lead));
  }

  // A tick is a nanosecond of the host's clock.
  template <class Launch>
  void launch_and_log(cl_uint step, const Launch& launch) {
    Course course{};
    const double ms = gpulab::host_time_ms([&] {
      launch(step);
      course = read_back<Course>(gpu_, courses_, (step + 1) % 2);
    });
    if (course.step != Step::done)
      stretches_.push_back({course.depth, course.step, static_cast<std::uint64_t>(ms * 1e6)});
  }

  std::vector<std::uint32_t> read_depths() const {
    std::vector<std::uint32_t> depths(job_.n);
    CL_CHECK(gpu_.queue().enqueueReadBuffer(job_.depths, CL_TRUE, 0, depths.size() * sizeof(cl_uint), depths.data()));
    return depths;
  }

  Job job_;
  Workspace& gpu_;
  Search search_;
  Grid grid_;
  Kernel start_;
  Kernel take_step_;
  Kernel mend_parents_;
  cl::Buffer courses_;
  cl::Buffer findings_;
  cl::Buffer repeats_;
  cl::Buffer table_;  // of packed rows, or null if there is no room for one
  Rules rules_{};
  std::uint32_t steps_used_ = 0;
  std::vector<Stretch> stretches_;
};

Plan every_method(const Job& job, Workspace& gpu) {
  const auto search = std::make_shared<AutoSearch>(job, gpu);
  gpu.say_picked([=] { return search->methods(); });
  return {[=] { search->run(); }};
}

}  // namespace

Plan pick_method(const Job& job, Workspace& gpu) {
  return first_that_fits(job, gpu,
                         {{nullptr, search_bytes(job.n), every_method},
                          {"balanced", balanced_bytes(job.n), balanced},
                          {"queue", queue_bytes(job.n), queue},
                          {"thread-per-vertex", 0, thread_per_vertex}});
}

}  // namespace bfs::opencl
