#include "driver/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>
#include <iterator>
#include <mutex>
#include <new>
#include <set>
#include <utility>

#include "driver/last_words.hpp"
#include "driver/outputs.hpp"
#include "driver/runner.hpp"
#include "harness/errors.hpp"
#include "harness/memory.hpp"
#include "harness/terminal.hpp"

namespace gpulab {
namespace {

constexpr std::size_t first_size = 64;
constexpr std::size_t last_size = std::size_t{1} << 40;
constexpr double usual_seconds = 60;
constexpr std::size_t most_usual_memory = std::size_t{4} << 30;

// The rest of the time is kept for narrowing the crossovers.
constexpr double share_for_growing = 0.85;

struct OutOfTime : std::exception {};

class Sweep {
 public:
  Sweep(const Invocation& invocation, const Record& heading)
      : invocation_(invocation), options_(invocation.flags), outputs_(invocation), record_{heading, {}, {}, {}} {}

  bool run();

 private:
  // What one size took, with its preparation and its checks.
  struct Cost {
    std::size_t size;
    double items;
    double seconds;
  };

  void begin();
  void grow();
  void narrow_crossovers();
  void measure(std::size_t size);
  std::unique_ptr<Problem> make_problem(const Options& sized) const;
  void keep_unfinished(std::size_t size, const Record& record, const Run& next);
  void write_last_words(bool has_crashed);
  double forecast_seconds(std::size_t size) const;
  double seconds_left() const;
  void end_because(const std::string& reason);

  const Invocation& invocation_;
  const Flags& options_;
  const Outputs outputs_;
  // A variant may hold a pinned copy and a device's copy too, and on a CPU all three are in the same memory.
  std::size_t usual_memory_ = std::min(most_usual_memory, free_host_memory() / 4);
  std::vector<Selection> selections_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::vector<Cost> costs_;  // in the order of measuring

  std::mutex mutex_;  // held to change record_, which another thread reads for the last words
  SweepRecord record_;
  Run running_;  // as it is to be recorded if it crashes
  std::unique_ptr<LastWords> last_words_;
};

bool Sweep::run() {
  last_words_ = std::make_unique<LastWords>(LastWords::On::crash_or_interruption,
                                            [this](bool has_crashed) { write_last_words(has_crashed); });
  selections_ = select_variants(options_);
  begin();
  grow();
  narrow_crossovers();
  last_words_.reset();
  outputs_.write(record_);
  return record_.count(Status::wrong) + record_.count(Status::failed) == 0;
}

void Sweep::write_last_words(bool has_crashed) {
  mutex_.lock();  // for good: the process ends after this function
  record_.ended = "it was interrupted";
  if (has_crashed && record_.unfinished) {
    record_.ended = "a variant crashed the program at size " + size_text(record_.unfinished->first);
    record_.unfinished->second.runs.push_back(running_);
  }
  clear_progress();
  // With nothing measured, an older record is worth more than ours.
  if (record_.count(Status::ok) + record_.count(Status::wrong) + record_.count(Status::failed) > 0)
    outputs_.write(record_);
}

// The first sizes may be too small: for -k, say.
void Sweep::begin() {
  const std::size_t largest = std::min(options_.size.value_or(last_size), last_size);
  std::string refusal;
  for (std::size_t size = std::min(first_size, largest); costs_.empty(); size = std::min(4 * size, largest)) {
    try {
      measure(size);
    } catch (const InputError& error) {
      // If all are refused, the user's own size says most, and else the first.
      if (refusal.empty() || size == options_.size)
        refusal = fmt::format("at size {}, {}", size_text(size), error.what());
      if (size == largest || seconds_left() < 0)
        throw InputError("--sweep tries powers of two, and --size, and none would do: " + refusal);
    }
  }
}

// By a factor of four while that fits the budgets, and then of two.
void Sweep::grow() {
  const std::size_t largest = options_.size.value_or(last_size);
  const double seconds = options_.sweep_seconds.value_or(usual_seconds);
  const std::string out_of_time =
      fmt::format("a larger size would not fit in {:g} s; --sweep-time gives more", seconds);

  for (std::size_t factor = 4; factor > 1;) {
    if (costs_.back().size == largest) return end_because("it reached --size");
    const std::size_t size = std::min(factor * costs_.back().size, largest);
    try {
      if (forecast_seconds(size) > seconds_left() - (1 - share_for_growing) * seconds) throw OutOfTime();
      measure(size);
    } catch (const OutOfTime&) {
      end_because(out_of_time);
      factor /= 2;
    } catch (const InputError& error) {
      end_because(fmt::format("at size {}, {}", size_text(size), error.what()));
      factor /= 2;
    }
  }
}

// Until each crossover is known to within a factor of two. A new size can move one, and so open another gap.
void Sweep::narrow_crossovers() {
  std::set<std::size_t> tried;
  for (bool has_measured = true; std::exchange(has_measured, false);) {
    std::vector<Crossover> crossovers = record_.with_cache(Cache::warm).crossovers();
    std::ranges::copy(record_.with_cache(Cache::cold).crossovers(), std::back_inserter(crossovers));
    for (const Crossover& crossover : crossovers) {
      if (!crossover.size || *crossover.size == record_.sizes.begin()->first) continue;
      const std::size_t between = 2 * std::prev(record_.sizes.find(*crossover.size))->first;
      if (between >= *crossover.size || !tried.insert(between).second) continue;
      if (std::ranges::find(costs_, between / 2, &Cost::size)->seconds > seconds_left()) continue;
      try {
        measure(between);
        has_measured = true;
      } catch (const OutOfTime&) {
        return;
      } catch (const InputError&) {
        continue;  // memory that was free before has been taken since
      }
    }
  }
}

// Throws InputError if there is no such problem, or no room for it.
std::unique_ptr<Problem> Sweep::make_problem(const Options& sized) const {
  std::unique_ptr<Problem> problem;
  try {
    problem = invocation_.make_problem(sized);
  } catch (const std::bad_alloc&) {
    throw InputError("the input does not fit in the memory that is free");
  } catch (const InputError& error) {
    const std::string cause = error.what();
    throw InputError(cause + (!options_.max_memory && cause.ends_with("--max-memory") ? "'s default for a sweep" : ""));
  }
  for (const Selection& selection : selections_) {
    if (const std::string why = selection.why_no_room(*problem); !why.empty()) throw InputError(why);
  }
  return problem;
}

void Sweep::measure(std::size_t size) {
  const double seconds_before = seconds_left();
  Flags sized = options_;
  sized.size = size;
  sized.max_memory = options_.max_memory.value_or(usual_memory_);
  last_words_->blame("");
  show_progress("preparing size " + size_text(size));
  const std::unique_ptr<Problem> problem = make_problem(sized);

  Record record = record_.heading;
  record.backends.clear();
  Runner runner(*problem, sized, selections_, record);
  runner.before_each = [&](const Run& next) {
    keep_unfinished(size, record, next);
    if (!costs_.empty() && seconds_left() < 0) throw OutOfTime();
    last_words_->blame(next.variant);
  };
  if (!costs_.empty()) record.backends = record_.heading.backends;  // with their limits, which are measured once
  if (options_.variants.empty()) {
    for (const auto& [variant, reason] : record_.hopeless_at(size)) runner.excuse(variant, reason);
  }
  runner.run_all();

  costs_.push_back({size, problem->work().items, seconds_before - seconds_left()});
  const std::scoped_lock lock(mutex_);
  record_.heading.backends = record.backends;
  record_.sizes[size] = std::move(record);
  record_.unfinished.reset();
  std::cerr << fmt::format("{}: size {} is done, with {:.0f} s left\n", record_.heading.program, size_text(size),
                           std::max(seconds_left(), 0.0));
}

void Sweep::keep_unfinished(std::size_t size, const Record& record, const Run& next) {
  Record so_far = record;
  so_far.runs.erase(so_far.runs.begin() + (&next - record.runs.data()));
  std::erase_if(so_far.runs, [](const Run& run) { return run.status == Status::skipped; });
  const std::scoped_lock lock(mutex_);
  record_.heading.backends = record.backends;
  record_.unfinished.emplace(size, std::move(so_far));
  running_ = next;
}

// The quickest size so far shows what any size costs. What the last took beyond that grows as the problem's work does.
double Sweep::forecast_seconds(std::size_t size) const {
  if (costs_.size() < 2) return 0;  // the first also compiled the kernels, and so says little
  const Cost& last = costs_.back();
  const Cost& before = costs_[costs_.size() - 2];
  const auto ratio = [](std::size_t a, std::size_t b) { return static_cast<double>(a) / static_cast<double>(b); };
  const double power =
      std::clamp(std::log(last.items / before.items) / std::log(ratio(last.size, before.size)), 1., 3.);
  const double fixed = std::ranges::min(costs_, {}, &Cost::seconds).seconds;
  return fixed + (last.seconds - fixed) * std::pow(ratio(size, last.size), power);
}

double Sweep::seconds_left() const {
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
  return options_.sweep_seconds.value_or(usual_seconds) - spent.count();
}

void Sweep::end_because(const std::string& reason) {
  const std::scoped_lock lock(mutex_);
  record_.ended = reason;
}

}  // namespace

bool run_sweep(const Invocation& invocation, const Record& heading) {
  // --size ends a sweep, so what rules out the one rules out the other.
  if (const std::string rival = invocation.command_line.given_rival_of("--size"); !rival.empty())
    throw InputError(fmt::format("--sweep chooses the input's size, so it cannot go with {}", rival));
  if (std::ranges::any_of(invocation.further_outputs, [](const FurtherOutput& output) { return !output.path.empty(); }))
    throw InputError("--sweep has many problems, so the only file that it can write is the record");
  return Sweep(invocation, heading).run();
}

}  // namespace gpulab
