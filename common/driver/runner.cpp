#include "driver/runner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "driver/profiler_range.hpp"
#include "harness/errors.hpp"
#include "harness/terminal.hpp"
#include "harness/trial.hpp"

namespace gpulab {
namespace {

constexpr double too_slow_ms = 2000;

// More would make a time surer than the estimate that it stands beside.
constexpr std::size_t samples_beside_estimates = 3;

void conclude(Run& run, Status status, std::string reason, Figures figures = {}) {
  run.status = status;
  run.reason = std::move(reason);
  static_cast<Figures&>(run) = std::move(figures);
}

void take_times(Trial& trial, const Workspace& workspace, const Flags& flags, Figures& figures) {
  // With nothing to copy, the two clocks time the same thing.
  const auto time_end_to_end = [&](const std::optional<Timing>& compute, Cache cache) {
    return workspace.has_own_memory() || !compute ? trial.time_end_to_end(flags.repeat, cache) : compute;
  };
  figures.compute = trial.time_compute(flags.repeat, flags.cache);
  figures.copies = trial.time_copies(flags.repeat);
  figures.end_to_end = time_end_to_end(figures.compute, flags.cache);
  // The cache can move a crossover a long way, so a sweep finds both.
  if (flags.sweep) {
    figures.other_cache_compute = trial.time_compute(flags.repeat, other_than(flags.cache));
    figures.other_cache_end_to_end = time_end_to_end(figures.other_cache_compute, other_than(flags.cache));
  }
  trial.end_timing(flags.cache);
}

void take_estimates(Trial& trial, Device& device, const Flags& flags, Figures& figures) {
  // The kernels that explain a time must be those of its sample, which had the cache as was asked.
  trial.around_each_sample = [&, is_first = true](const Action& run) mutable {
    if (!std::exchange(is_first, false)) return run();
    device.watch([] {});  // drops what led up to it
    figures.seen.kernels = device.watch(run).kernels;
  };
  // The harness's own copies overlap nothing, so a sum spares a slow run.
  const auto end_to_end = [&](const std::optional<Timing>& compute, Cache cache) {
    if (!figures.copies || !compute) return trial.time_end_to_end(1, cache);
    return Timing{{figures.copies->in.median() + compute->median() + figures.copies->out.median()}};
  };
  figures.copies = trial.time_copies(1);
  figures.compute = trial.time_compute(1, flags.cache);
  figures.end_to_end = end_to_end(figures.compute, flags.cache);
  if (flags.sweep) {
    figures.other_cache_compute = trial.time_compute(1, other_than(flags.cache));
    figures.other_cache_end_to_end = end_to_end(figures.other_cache_compute, other_than(flags.cache));
  }
  trial.end_timing(flags.cache);
}

void take_result(const Problem& problem, const Workspace& workspace, Figures& figures) {
  // What a lesson works out from a time would pass for a measurement, so it is told of no estimate.
  const bool was_measured = figures.end_to_end && !workspace.has_estimated_clocks();
  const std::optional<double> compute_ms =
      was_measured && figures.compute ? std::optional(figures.compute->median()) : std::nullopt;
  figures.account = workspace.account(was_measured);
  std::ranges::copy(problem.caveats(), std::back_inserter(figures.account.notes));
  figures.result = problem.result(compute_ms);
  std::ranges::copy(figures.account.result, std::back_inserter(figures.result));
  figures.work = problem.work();
  figures.avoids_most_work = workspace.avoids_most_work();
  if (compute_ms && *compute_ms > 0) figures.rate = problem.rate(*compute_ms);
}

void check_afresh(const Variant& variant, Problem& problem, Device& device, const Request& request) {
  const std::unique_ptr<Workspace> workspace = device.make_workspace(request);
  Trial(variant, problem, *workspace).check();
}

}  // namespace

Runner::Runner(Problem& problem, const Flags& flags, std::span<const Selection> selections, Record& record)
    : problem_(problem), flags_(flags), selections_(selections), record_(record), rehearsal_(problem) {
  record_.problem = problem.describe();
  for (const Selection& selection : selections) add_slots(selection);
}

void Runner::add_slots(const Selection& selection) {
  BackendReport& report = record_.backends.emplace_back();
  report.backend = selection.backend;
  report.why_absent = selection.why_absent;
  if (selection.device) report.device = selection.device->info();
  if (selection.device && selection.own_problem)
    report.own_problem = OwnProblem{selection.own_problem->describe(), selection.own_problem->size(), {}};

  const std::vector<unsigned>& asked = selection.backend == Backend::cpu ? flags_.threads : flags_.block_sizes;
  std::vector<std::optional<unsigned>> widths(asked.begin(), asked.end());
  if (widths.empty() || !selection.device) widths = {std::nullopt};

  for (const Variant& variant : selection.variants) {
    for (const std::optional<unsigned> width : widths) {
      const Request request{width, flags_.max_memory, !flags_.variants.empty()};
      slots_.push_back({&selection, &variant, request, !selection.device});
      Run& run = record_.runs.emplace_back();
      run.variant = selection.full_name(variant);
      run.backend = selection.backend;
      run.tier = variant.tier;
      run.width = width;
      run.problem = report.own_problem ? report.own_problem->description : record_.problem;
      run.reason = selection.why_absent;
    }
  }
}

void Runner::excuse(const std::string& variant, const std::string& reason) {
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    if (record_.runs[i].variant != variant) continue;
    slots_[i].is_done = true;
    conclude(record_.runs[i], Status::skipped, reason);
  }
}

void Runner::run_backends() {
  for (std::size_t i = 0; i < selections_.size(); ++i) {
    if (selections_[i].device) run_backend(selections_[i], record_.backends[i]);
  }
  clear_progress();
}

void Runner::run_all() {
  run_backends();
  if (flags_.no_timing || selections_.front().backend != Backend::cpu) return;
  for (std::size_t i = 0; i < selections_.size(); ++i) {
    if (std::optional<OwnProblem>& own = record_.backends[i].own_problem)
      own->cpu_runs = run_cpu_beside(selections_[i]);
  }
}

// A time is only set against another for the same problem.
std::vector<Run> Runner::run_cpu_beside(const Selection& other) {
  Record beside;
  beside.serial_variant = record_.serial_variant;
  Flags brief = flags_;
  brief.repeat = flags_.repeat.value_or(samples_beside_estimates);
  Runner runner(*other.own_problem, brief, selections_.first(1), beside);
  const std::vector<Run> runs_so_far = record_.runs;
  const auto blame = [&](const Run& run) {
    conclude(*std::ranges::find(record_.runs, run.variant, &Run::variant), run.status,
             fmt::format("on the problem of {} ({}), {}", name_of(other.backend), to_text(run.problem), run.reason));
  };
  runner.before_each = [&](const Run& as_if_crashed) {
    record_.runs = runs_so_far;
    blame(as_if_crashed);
    before_each(as_if_crashed);
  };
  beside.backends.front().limits = record_.backends.front().limits;
  for (const Run& run : record_.runs) {
    if (run.status == Status::wrong || run.status == Status::failed) runner.excuse(run.variant, run.reason);
  }
  runner.run_backends();

  record_.runs = runs_so_far;
  for (const Run& run : beside.runs) {
    if (run.status == Status::wrong || run.status == Status::failed) blame(run);
  }
  std::erase_if(beside.runs, [](const Run& run) { return run.status != Status::ok; });
  return beside.runs;
}

void Runner::run_backend(const Selection& selection, BackendReport& report) {
  if (!flags_.no_timing && !report.limits && !report.is_imitation() && selection.device->responds()) {
    show_progress("measuring the limits of " + selection.device->info().name);
    try {
      report.limits = selection.device->measure_limits();
    } catch (const std::exception& error) {
      print_note(fmt::format("the limits of {} were not measured: {}", name_of(selection.backend), error.what()));
    }
  }

  bool any_ran = false;
  std::optional<std::size_t> least_slow;
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    if (slots_[i].selection != &selection || slots_[i].is_done) continue;
    run_slot(i, slots_[i].request.by_name);
    any_ran |= record_.runs[i].status != Status::skipped;
    const bool was_too_slow = slots_[i].forecast_ms > too_slow_ms;
    if (was_too_slow && (!least_slow || slots_[i].forecast_ms < slots_[*least_slow].forecast_ms)) least_slow = i;
  }
  // A back end's fastest variant is never skipped for being slow.
  if (any_ran || !least_slow) return;
  print_note(fmt::format("{} will take about {:.0f} s a run, and its back end has nothing faster",
                         record_.runs[*least_slow].variant, slots_[*least_slow].forecast_ms / 1000));
  run_slot(*least_slow, true);
}

void Runner::run_slot(std::size_t index, bool however_slow) {
  Slot& slot = slots_[index];
  Run& run = record_.runs[index];
  slot.is_done = true;
  if (!slot.selection->device->responds()) {
    conclude(run, Status::skipped, "not run: the device has been unusable since the fault in " + last_to_fail_);
    return;
  }

  attempt(index, [&] {
    if (!however_slow && !record_.is_estimated(run)) skip_if_slow(slot, run);
    return try_variant(slot, run);
  });
  if (run.status == Status::ok && slot.request.width && !run.width) drop_other_widths(index);
}

void Runner::attempt(std::size_t index, const std::function<Figures()>& get_figures) {
  Run& run = record_.runs[index];
  show_progress(fmt::format("[{}/{}] {}", index + 1, slots_.size(), run.variant));
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    if (!slots_[i].is_done) record_.runs[i].reason = "not run: " + run.variant + " crashed first";
  }
  conclude(run, Status::failed, "it crashed the program");
  before_each(run);

  const ProfilerRange range(run.variant);
  try {
    conclude(run, Status::ok, "", get_figures());
  } catch (const Skip& skip) {
    conclude(run, Status::skipped, skip.what());
  } catch (const WrongAnswer& wrong) {
    conclude(run, Status::wrong, wrong.what());
  } catch (const std::exception& error) {
    conclude(run, Status::failed, error.what());
  } catch (...) {
    conclude(run, Status::failed, "it threw something that is not a std::exception");
  }
  if (run.status == Status::failed) last_to_fail_ = run.variant;
}

void Runner::skip_if_slow(Slot& slot, const Run& run) {
  slot.forecast_ms = run.variant == record_.serial_variant ? problem_.work().serial_ms : 0;
  if (slot.forecast_ms == 0)
    slot.forecast_ms = rehearsal_.forecast_ms(*slot.variant, *slot.selection->device, slot.request, too_slow_ms);
  if (slot.forecast_ms > too_slow_ms)
    throw Skip(fmt::format("about {:.0f} s a run; --variant runs it anyway", slot.forecast_ms / 1000));
}

Figures Runner::try_variant(const Slot& slot, Run& run) {
  Device& device = *slot.selection->device;
  Problem& problem = slot.selection->own_problem ? *slot.selection->own_problem : problem_;
  const std::unique_ptr<Workspace> workspace = device.make_workspace(slot.request);
  const std::string title =
      run.variant + (flags_.block_sizes.size() > 1 ? fmt::format(" @{}", slot.request.width.value_or(0)) : "");
  const auto explained_as = [&](const std::string& chapter) -> Trial::Around {
    return [&, chapter](const Action& action) { flags_.explain.empty() ? action() : device.explain(chapter, action); };
  };
  std::unique_ptr<Trial> trial;
  Figures figures;
  // What the device sees of one run on the whole problem is kept. The runs that follow are only checked.
  figures.seen = device.watch([&] {
    trial = std::make_unique<Trial>(*slot.variant, problem, *workspace);
    run.width = workspace->width_used();
    run.problem = problem.describe();
    trial->check_first_path(explained_as(title));
  });
  device.watch([&] {
    trial->check_second_path(explained_as(title + ", from end to end"));
    if (!flags_.no_timing) {
      workspace->has_estimated_clocks() ? take_estimates(*trial, device, flags_, figures)
                                        : take_times(*trial, *workspace, flags_, figures);
    }
    if (&problem == &problem_) {
      rehearsal_.check(*slot.variant, device, slot.request);
    } else {
      Rehearsal(problem).check(*slot.variant, device, slot.request);
    }
    if (auto* stepwise = dynamic_cast<CheckedInSteps*>(&problem))
      stepwise->check_steps([&] { check_afresh(*slot.variant, problem, device, slot.request); });
  });
  take_result(problem, *workspace, figures);
  if (record_.picture.empty()) record_.picture = problem.picture();
  return figures;
}

// The variant never asked for its width, so the same run at other widths would show nothing new.
void Runner::drop_other_widths(std::size_t index) {
  const bool on_cpu = slots_[index].selection->backend == Backend::cpu;
  record_.runs[index].account.notes.push_back(
      fmt::format("fixed shape; {} does not apply", on_cpu ? "--threads" : "--block-size"));
  const auto next = static_cast<std::ptrdiff_t>(index) + 1;
  while (index + 1 < slots_.size() && slots_[index + 1].variant == slots_[index].variant) {
    slots_.erase(slots_.begin() + next);
    record_.runs.erase(record_.runs.begin() + next);
  }
}

std::optional<std::string> Runner::run_until_answered() {
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    if (std::exchange(slots_[i].is_done, true)) continue;
    attempt(i, [&] { return run_once(slots_[i], record_.runs[i]); });
    clear_progress();
    if (record_.runs[i].status != Status::ok) continue;
    record_.runs.resize(i + 1);
    record_.backends.resize(static_cast<std::size_t>(slots_[i].selection - selections_.data()) + 1);
    return record_.runs[i].variant;
  }
  return std::nullopt;
}

Figures Runner::run_once(const Slot& slot, Run& run) {
  Device& device = *slot.selection->device;
  const std::unique_ptr<Workspace> workspace = device.make_workspace(slot.request);
  Figures figures;
  figures.seen = device.watch(
      [&] { Trial(*slot.variant, problem_, *workspace).check_first_path([](const Action& action) { action(); }); });
  run.width = workspace->width_used();
  take_result(problem_, *workspace, figures);
  record_.picture = problem_.picture();
  return figures;
}

std::optional<std::string> Runner::restore_a_right_answer() {
  for (std::size_t i = slots_.size(); i-- > 0;) {
    const Slot& slot = slots_[i];
    if (!record_.can_answer(record_.runs[i]) || !slot.selection->device->responds()) continue;
    Run& run = record_.runs[i];
    const Figures figures = static_cast<const Figures&>(run);
    attempt(i, [&] {
      check_afresh(*slot.variant, problem_, *slot.selection->device, slot.request);
      return Figures(figures);
    });
    clear_progress();
    if (run.status == Status::ok) return run.variant;
    if (run.status == Status::wrong) run.reason = "right at first, but not when run again: " + run.reason;
    if (run.status == Status::skipped) conclude(run, Status::ok, "", figures);  // its memory has been taken since
  }
  return std::nullopt;
}

}  // namespace gpulab
