#include "harness/trial.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/errors.hpp"

namespace gpulab {
namespace {

// A run as long as this has warmed itself up.
constexpr double long_run_ms = 50;

// A check as quick as this follows every sample, which catches a race that strikes one run in twenty.
constexpr double quick_check_ms = 1;

// Copies are slow, and much the same for every variant, so a few samples must do.
constexpr std::size_t copy_samples = 3;

}  // namespace

Trial::Trial(const Variant& variant, Problem& problem, Workspace& workspace)
    : problem_(problem), varying_(dynamic_cast<VariesBySample*>(&problem)), workspace_(workspace) {
  if (varying_ != nullptr) varying_->end_samples();  // the variant before may have failed among its samples
  plan_ = variant.prepare(problem, workspace);
  if (!plan_.compute && !plan_.end_to_end) throw std::logic_error("it returned a Plan with nothing to run");
}

void Trial::run_end_to_end() {
  if (plan_.end_to_end) {
    plan_.end_to_end();
  } else {
    workspace_.upload();
    plan_.compute();
    workspace_.download();
  }
  workspace_.wait();
}

// The device's copy of the input goes too, so that no variant can leave out a transfer and still be right.
void Trial::poison_everything() {
  workspace_.return_managed_memory();
  workspace_.poison_device_inputs();
  workspace_.poison_device_outputs();
  workspace_.poison_host_outputs();
  workspace_.poison_host_copies_of_outputs();
  workspace_.wait();
}

void Trial::check_device_answer() {
  workspace_.download();
  workspace_.check(problem_);
  workspace_.check_guards();
}

void Trial::check_host_answer() {
  workspace_.collect_host_outputs();
  workspace_.check(problem_);
  workspace_.check_guards();
}

void Trial::check() {
  check_first_path(just_run);
  check_second_path(just_run);
}

void Trial::check_first_path(const Around& around) { plan_.compute ? check_compute(around) : check_end_to_end(around); }

void Trial::check_second_path(const Around& around) {
  if (plan_.compute && plan_.end_to_end) check_end_to_end(around);
}

void Trial::check_compute(const Around& around) {
  workspace_.upload();
  workspace_.poison_device_outputs();
  workspace_.poison_host_outputs();
  around([&] {
    first_run_ms_ = workspace_.time_on_host_ms([&] {
      plan_.compute();
      workspace_.wait();
    });
  });
  check_device_answer();
}

void Trial::check_end_to_end(const Around& around) {
  poison_everything();
  around([&] { first_run_ms_ = workspace_.time_on_host_ms([&] { run_end_to_end(); }); });
  check_host_answer();
}

// Poisoning the outputs draws them into one core's cache, so it takes a run to leave every cache as a loop would.
void Trial::prepare_cache(Cache cache, const Action& run) {
  if (cache == Cache::cold) return workspace_.flush_cache();
  if (first_run_ms_ < long_run_ms) run();
}

// On an idle device, and with the cache as the samples had it, since the variant may time its own parts in this run.
void Trial::end_timing(Cache cache) {
  workspace_.set_being_timed(false);
  if (varying_ == nullptr || !varying_->end_samples()) return;
  poison_everything();
  if (plan_.compute) workspace_.upload();
  if (cache == Cache::cold) workspace_.flush_cache();
  workspace_.wait();
  plan_.compute ? plan_.compute() : run_end_to_end();
  workspace_.wait();
  plan_.compute ? check_device_answer() : check_host_answer();
}

double Trial::rough_time_ms() {
  workspace_.return_managed_memory();
  workspace_.upload();
  workspace_.wait();
  return host_time_ms([&] {
    (plan_.compute ? plan_.compute : plan_.end_to_end)();
    workspace_.wait();
  });
}

std::optional<Timing> Trial::time_compute(std::optional<std::size_t> repeat, Cache cache) {
  if (!plan_.compute) return std::nullopt;
  workspace_.upload();
  const auto timed_run = [&] {
    workspace_.poison_host_outputs();
    workspace_.poison_device_outputs();
    prepare_cache(cache, plan_.compute);
    return time_sample_ms(&Workspace::time_ms, plan_.compute);
  };
  return sample(timed_run, [&] { check_device_answer(); }, repeat);
}

Timing Trial::time_end_to_end(std::optional<std::size_t> repeat, Cache cache) {
  const auto timed_run = [&] {
    poison_everything();
    prepare_cache(cache, [&] { run_end_to_end(); });
    workspace_.return_managed_memory();  // a run that warms the cache has moved it again
    workspace_.wait();
    return time_sample_ms(&Workspace::time_on_host_ms, [&] { run_end_to_end(); });
  };
  return sample(timed_run, [&] { check_host_answer(); }, repeat);
}

std::optional<Copies> Trial::time_copies(std::optional<std::size_t> repeat) {
  if (!workspace_.has_own_memory() || plan_.end_to_end) return std::nullopt;
  const auto time_alone = [&](void (Workspace::*copy)()) {
    return workspace_.time_on_host_ms([&] {
      (workspace_.*copy)();
      workspace_.wait();
    });
  };
  Copies copies;
  workspace_.wait();
  while (copies.in.samples.size() < std::min(repeat.value_or(copy_samples), copy_samples)) {
    copies.in.samples.push_back(time_alone(&Workspace::upload));
    copies.out.samples.push_back(time_alone(&Workspace::download));
  }
  return copies;
}

double Trial::time_sample_ms(double (Workspace::*clock)(const Action&), const Action& run) {
  double milliseconds = 0;
  around_each_sample([&] { milliseconds = (workspace_.*clock)(run); });
  return milliseconds;
}

Timing Trial::sample(const std::function<double()>& timed_run, const Action& check,
                     std::optional<std::size_t> repeat) const {
  // A model has no noise and nothing to warm up, and each run of it is slow.
  const bool is_estimate = workspace_.has_estimated_clocks();
  const std::optional<std::size_t> distinct =
      varying_ != nullptr && !is_estimate ? varying_->distinct_samples() : std::nullopt;
  if (distinct) repeat = distinct;
  workspace_.set_being_timed(true);
  if (distinct) varying_->begin_sample(0);
  if (!is_estimate && first_run_ms_ < long_run_ms) timed_run();

  Timing timing;
  double elapsed_ms = 0;
  double check_ms = 0;
  for (bool is_last = false; !is_last;) {
    if (distinct) varying_->begin_sample(timing.samples.size());
    elapsed_ms += host_time_ms([&] { timing.samples.push_back(timed_run()); });
    is_last = repeat ? timing.samples.size() == *repeat : timing.is_enough(elapsed_ms);
    try {
      if (is_last || distinct || check_ms < quick_check_ms) check_ms = host_time_ms(check);
    } catch (const WrongAnswer& wrong) {
      throw WrongAnswer(fmt::format("right on its first call, but not on a later one: {}", wrong.what()));
    }
  }
  return timing;
}

}  // namespace gpulab
