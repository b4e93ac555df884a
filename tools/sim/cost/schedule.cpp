#include "schedule.hpp"

#include <algorithm>
#include <map>

#include "gpu.hpp"
#include "l2.hpp"
#include "support/forever.hpp"

namespace gpulab::sim {
namespace {

constexpr double microsecond = 1e-6;

double seconds_for(double bytes, double gbps) { return bytes / (gbps * 1e9); }

// When one engine is taken. Work that is queued later can still use a gap.
class Calendar {
 public:
  // Returns the start.
  double reserve(double earliest, double seconds) {
    auto next = taken_.begin();
    for (; next != taken_.end() && next->start < earliest + seconds; ++next) earliest = std::max(earliest, next->end);
    take(next, {earliest, earliest + seconds});
    return earliest;
  }

  // For work that can be done in pieces, in whatever gaps there are. Returns the end.
  double fill_gaps(double earliest, double seconds) {
    const auto first = std::ranges::lower_bound(taken_, earliest, {}, &Period::end);
    Period joined{first != taken_.end() ? std::min(earliest, first->start) : earliest, earliest + seconds};
    auto next = first;
    for (; next != taken_.end() && next->start < joined.end; ++next)
      joined.end += next->end - std::max(earliest, next->start);
    take(taken_.erase(first, next), joined);
    return joined.end;
  }

 private:
  void take(std::vector<Period>::iterator next, Period period) {
    constexpr std::size_t most_periods = 64;
    taken_.insert(next, period);
    if (taken_.size() > most_periods) taken_.erase(taken_.begin());
  }

  std::vector<Period> taken_;
};

struct Calendars {
  std::map<Engine, Calendar> engines;
  Calendar link;  // its two directions together carry less than twice as much as one
};

// How long one engine has had any work. Work that uses an earlier gap is missed.
struct Busy {
  double seconds = 0;
  double until = 0;
};

struct Schedule {
  std::map<Engine, Busy> busy;
  double host = 0;
  double last_end = 0;
  std::map<int, Calendars> by_device;
};

Period find_room(int device, const Cost& cost, double earliest) {
  if (cost.engine == Engine::none) return {earliest, earliest + cost.seconds};
  Calendars& calendars = forever<Schedule>().by_device[device];
  const Engine engine = gpu().copy_engines == 1 && cost.engine == Engine::copy_out ? Engine::copy_in : cost.engine;
  const double start = calendars.engines[engine].reserve(earliest, cost.exclusive_seconds);
  if (engine == Engine::multiprocessors) return {start, start + cost.seconds};
  const double on_link =
      std::min(cost.exclusive_seconds, seconds_for(static_cast<double>(cost.bytes), gpu().both_ways_gbps));
  const double unhindered = start + cost.exclusive_seconds;
  const double hindrance = std::max(0.0, calendars.link.fill_gaps(start, on_link) - unhindered);
  if (hindrance > 0) calendars.engines[engine].fill_gaps(unhindered, hindrance);
  // The bytes move after the copy's fixed cost, which the copy before it can hide.
  return {start + cost.seconds - cost.exclusive_seconds, start + cost.seconds + hindrance};
}

Period place(int device, const Cost& cost, double earliest) {
  const Period period = find_room(device, cost, earliest);
  forever<Schedule>().last_end = std::max(forever<Schedule>().last_end, period.end);
  if (Busy& busy = forever<Schedule>().busy[cost.engine]; cost.engine != Engine::none && period.end > busy.until)
    busy = {busy.seconds + period.end - std::max(period.start, busy.until), period.end};
  return period;
}

bool is_on_device(const Region* region) {
  return region != nullptr && region->space != Space::pinned &&
         (region->space != Space::managed || region->is_on_device);
}

double through_l2(CopyEnd place, bool is_write) {
  return l2_of(std::max(place.region->device, 0)).stream(*place.region, place.range, is_write);
}

Cost within_device(double read, double written, double memory_bytes, std::size_t bytes) {
  const Gpu& card = gpu();
  const double busy = std::max(seconds_for(read, card.l2_read_gbps) + seconds_for(written, card.l2_write_gbps),
                               seconds_for(memory_bytes, card.memory_gbps));
  return {Engine::multiprocessors, busy + card.launch_gap_us * microsecond, busy, bytes};
}

Cost over_link(bool is_to_host, double gbps, std::size_t bytes) {
  const double moving = seconds_for(static_cast<double>(bytes), gbps);
  return {is_to_host ? Engine::copy_out : Engine::copy_in, gpu().copy_start_us * microsecond + moving, moving, bytes};
}

}  // namespace

Cost cost_of_copy(CopyEnd to, CopyEnd from, std::size_t bytes) {
  // The driver takes a copy of this little, so the call need not wait.
  constexpr std::size_t most_staged_bytes = 64 << 10;
  const Gpu& card = gpu();
  const auto size = static_cast<double>(bytes);
  const double memory_bytes =
      (is_on_device(from.region) ? through_l2(from, false) : 0) + (is_on_device(to.region) ? through_l2(to, true) : 0);
  if (is_on_device(to.region) && is_on_device(from.region)) {
    const bool is_between_devices =
        std::min(to.region->device, from.region->device) >= 0 && to.region->device != from.region->device;
    return is_between_devices ? over_link(false, card.pinned_in_gbps, bytes)
                              : within_device(size, size, memory_bytes, bytes);
  }
  const bool is_out = !is_on_device(to.region);
  const bool is_pageable = to.region == nullptr || from.region == nullptr;
  Cost cost = over_link(is_out,
                        is_pageable ? (is_out ? card.pageable_out_gbps : card.pageable_in_gbps)
                                    : (is_out ? card.pinned_out_gbps : card.pinned_in_gbps),
                        bytes);
  cost.holds_host = is_pageable && bytes > most_staged_bytes;
  return cost;
}

Cost cost_of_fill(CopyEnd to, std::size_t bytes) {
  if (!is_on_device(to.region)) return over_link(true, gpu().pinned_out_gbps, bytes);
  return within_device(0, static_cast<double>(bytes), through_l2(to, true), bytes);
}

Cost cost_of_routine(double bytes, double multiply_adds, double lanes) {
  constexpr double share_of_peak = 0.75;
  const Gpu& card = gpu();
  const double busy = std::max(seconds_for(bytes, card.memory_gbps),
                               multiply_adds / (lanes * card.multiprocessors * card.cycles_per_second())) /
                      share_of_peak;
  return {Engine::multiprocessors, busy + 2 * card.launch_gap_us * microsecond, busy};
}

double seconds_to_fault_in(Region& region, Range touched) {
  const std::size_t taken_back = std::exchange(region.bytes_taken_back, 0);
  // The driver brings the pages around the one that is asked for too.
  constexpr std::size_t step = 64 << 10;
  const Range wanted{touched.begin / step * step, std::min(region.size, (touched.end + step - 1) / step * step)};
  std::size_t bytes = wanted.end - wanted.begin;
  const Range before = std::exchange(region.on_device, wanted);
  if (std::exchange(region.is_on_device, true)) {
    region.on_device = {std::min(before.begin, wanted.begin), std::max(before.end, wanted.end)};
    bytes = std::min(bytes, region.on_device.end - region.on_device.begin - (before.end - before.begin) + taken_back);
  }
  return bytes == 0
             ? 0
             : gpu().managed_fault_us * microsecond + seconds_for(static_cast<double>(bytes), gpu().managed_fault_gbps);
}

void fault_to_host(Region& region, std::size_t bytes) {
  constexpr std::size_t most_alone = 64 << 10;
  const std::size_t before = std::exchange(region.bytes_taken_back, region.bytes_taken_back + bytes);
  region.is_on_device = region.bytes_taken_back < std::min(most_alone, region.size);
  if (before == 0) spend_on_host(gpu().managed_fault_us * microsecond);
  if (!region.is_on_device) spend_on_host(seconds_for(static_cast<double>(region.size), gpu().managed_fault_gbps));
}

Cost cost_of_prefetch(Region& region, std::size_t bytes, bool is_to_host) {
  if (bytes == 0) return {};
  region.on_device = {0, region.size};
  // Only whole arrays are followed. So once a part has come, each further part still takes its time.
  if (std::exchange(region.is_on_device, !is_to_host) != is_to_host && bytes >= region.size) return {};
  return over_link(is_to_host, is_to_host ? gpu().pinned_out_gbps : gpu().pinned_in_gbps, bytes);
}

double host_seconds() { return forever<Schedule>().host; }
double seconds_until_idle() { return std::max(host_seconds(), forever<Schedule>().last_end); }

double seconds_of_all_engines() {
  double seconds = 0;
  for (const auto& [engine, busy] : forever<Schedule>().busy) seconds += busy.seconds;
  return seconds;
}

void spend_on_host(double seconds) { forever<Schedule>().host += seconds; }

void wait_until(double end) {
  double& host = forever<Schedule>().host;
  if (end > host) host = end + gpu().wake_us * microsecond;
}

Period schedule_call(int device, const Cost& cost, double ready) {
  const Gpu& card = gpu();
  const bool is_kernel = cost.engine == Engine::multiprocessors;
  spend_on_host((is_kernel ? card.launch_call_us : card.copy_call_us) * microsecond);
  const Period period =
      place(device, cost, std::max(ready, host_seconds() + (is_kernel ? card.launch_delay_us * microsecond : 0)));
  if (cost.holds_host) forever<Schedule>().host = period.end;
  return period;
}

Period schedule_node(int device, Cost cost, double ready) {
  if (cost.engine == Engine::multiprocessors) cost.seconds -= (gpu().launch_gap_us - gpu().graph_node_us) * microsecond;
  return place(device, cost, ready);
}

}  // namespace gpulab::sim
