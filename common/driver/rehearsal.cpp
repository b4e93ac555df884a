#include "driver/rehearsal.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "driver/record.hpp"
#include "harness/errors.hpp"
#include "harness/memory.hpp"
#include "harness/trial.hpp"

namespace gpulab {
namespace {

// A prime that fills a few of the largest blocks, and leaves three elements over after 16-byte loads.
constexpr std::size_t awkward_size = 2063;
constexpr std::size_t tiny_size = 131;

// A copy that takes this long is past the launch overhead.
constexpr double telling_run_ms = 40;

// A small copy sits in the cache, where the same work can be this many times quicker.
constexpr double cache_advantage = 50;

struct Attempt {
  double time_ms;
  bool avoids_most_work;
};

enum class Purpose : std::uint8_t { check, forecast };

// One run on `copy`, once it has proved right there. Empty if the variant declines it, or no time is wanted.
std::optional<Attempt> try_on(Problem& copy, const Variant& variant, Device& device, const Request& request,
                              Purpose purpose) {
  try {
    const std::unique_ptr<Workspace> workspace = device.make_workspace(request);
    Trial trial(variant, copy, *workspace);
    trial.check();  // this first run also pays for loading the kernel
    if (purpose == Purpose::check) return std::nullopt;
    double time_ms = trial.rough_time_ms();
    // A busy machine can stall any one run, so a long time gets a second opinion.
    if (time_ms > telling_run_ms) time_ms = std::min(time_ms, trial.rough_time_ms());
    return Attempt{time_ms, workspace->avoids_most_work()};
  } catch (const Skip&) {
    return std::nullopt;
  } catch (const WrongAnswer& wrong) {
    throw WrongAnswer(fmt::format("on a small trial ({}), {}", to_text(copy.describe()), wrong.what()));
  }
}

}  // namespace

Problem* Rehearsal::copy_of_size(std::size_t size) {
  if (!copies_.contains(size)) copies_[size] = problem_.smaller(size);
  return copies_[size].get();
}

void Rehearsal::check(const Variant& variant, Device& device, const Request& request) {
  Problem* copy = problem_.elements() > awkward_size ? copy_of_size(awkward_size) : nullptr;
  if (copy != nullptr) try_on(*copy, variant, device, request, Purpose::check);
  for (const std::unique_ptr<Problem>& trap : traps_) try_on(*trap, variant, device, request, Purpose::check);
}

double Rehearsal::forecast_ms(const Variant& variant, Device& device, const Request& request, double limit_ms) {
  double forecast = 0;
  double previous_ms = limit_ms;
  for (std::size_t size = awkward_size; size <= problem_.elements() / 4; size *= 3) {
    // The copies stay for the next variant, so they must not crowd out the real problem.
    if (!copies_.contains(size) && problem_.footprint() / problem_.elements() * size > free_host_memory() / 8) break;
    Problem* copy = copy_of_size(size);
    if (copy == nullptr) continue;

    const std::optional<Attempt> attempt = try_on(*copy, variant, device, request, Purpose::forecast);
    if (!attempt) return 0;  // let it give its own reason, for the real problem
    const double time_ms = attempt->time_ms;
    forecast = attempt->avoids_most_work
                   ? time_ms * static_cast<double>(problem_.elements()) / static_cast<double>(copy->elements())
                   : time_ms * problem_.work().items / copy->work().items;
    // A time that has not grown with the size is a fixed cost, and says nothing of the real problem.
    const bool scales = time_ms > telling_run_ms && time_ms > 2 * previous_ms;
    if (scales || time_ms > limit_ms / 4 || forecast * cache_advantage < limit_ms) return forecast;
    previous_ms = time_ms;
  }
  // The copies ran out before their time was seen to grow. It may be that of starting threads on a busy machine, which
  // a tiny copy would take as well.
  Problem* tiny = forecast > limit_ms ? copy_of_size(tiny_size) : nullptr;
  if (tiny == nullptr) return forecast;
  const std::optional<Attempt> least = try_on(*tiny, variant, device, request, Purpose::forecast);
  return least && least->time_ms > previous_ms / 2 ? 0 : forecast;
}

}  // namespace gpulab
