#include "warp_trace.hpp"

#include <algorithm>
#include <bit>

namespace gpulab::sim {
namespace {

constexpr std::size_t sector_bytes = 32;
constexpr std::size_t banks = 32;
constexpr std::size_t bank_bytes = 4;

using Addresses = std::span<std::uintptr_t>;

// Sorts them, and leaves out repeats.
Addresses distinct(Addresses addresses) {
  if (!std::ranges::is_sorted(addresses)) std::ranges::sort(addresses);
  return {addresses.begin(), std::unique(addresses.begin(), addresses.end())};
}

void count_sectors(Addresses addresses, std::size_t piece, bool is_store, Counts& counts) {
  addresses = distinct(addresses);
  counts.fewest_sectors += (addresses.size() * piece + sector_bytes - 1) / sector_bytes;
  for (std::uintptr_t& address : addresses) address /= sector_bytes;
  ++(is_store ? counts.store_requests : counts.load_requests);
  (is_store ? counts.store_sectors : counts.load_sectors) += distinct(addresses).size();
}

// A bank gives one word a turn, to any number of lanes. Every further turn is a conflict.
std::size_t conflicts_among(Addresses addresses) {
  for (std::uintptr_t& address : addresses) address /= bank_bytes;
  std::array<std::uint8_t, banks> words{};
  std::uint8_t turns = 1;
  for (const std::uintptr_t word : distinct(addresses)) turns = std::max(turns, ++words[word % banks]);
  return turns - 1U;
}

// The banks are 128 bytes wide, so 8-byte accesses are served by half warps, and 16-byte ones by quarters.
void count_conflicts(Addresses addresses, unsigned active, std::size_t piece, Counts& counts) {
  ++counts.shared_requests;
  const std::size_t group = banks * bank_bytes / std::max(piece, bank_bytes);
  for (std::uint64_t lanes = active; lanes != 0; lanes >>= group) {
    const auto size = static_cast<std::size_t>(std::popcount(lanes & ((std::uint64_t{1} << group) - 1)));
    counts.bank_conflicts += conflicts_among(addresses.first(size));
    addresses = addresses.subspan(size);
  }
}

}  // namespace

// In `a[i] * a[i]`, nvcc loads once.
bool WarpTrace::repeats_a_load(Request request, unsigned active) {
  const Site* site = request[0]->site;
  if (site->action != Action::read) {
    load_count_ = 0;
    return false;
  }
  std::uint64_t hash = active + request[0]->bytes;
  for (const Event* event : request) hash = (hash + event->address) * 0x9E3779B97F4A7C15;
  const auto recent = std::span(loads_).first(std::min(load_count_, loads_.size()));
  if (std::ranges::any_of(recent, [&](const Load& load) { return load.addresses == hash && load.site != site; }))
    return true;
  loads_[load_count_++ % loads_.size()] = {site, hash};
  return false;
}

void WarpTrace::count_step(Request request, unsigned active) {
  const Event& first = *request[0];
  Counts& counts = first.site->counts;
  ++counts.warp_steps;
  counts.lane_steps += request.size();
  if (first.type == Event::Type::step || repeats_a_load(request, active)) return;
  if (first.type == Event::Type::atomic) {
    counts.atomics += request.size();
    if (!first.is_shared) counts.global_atomics += request.size();
    return;
  }

  std::array<std::uintptr_t, model::warp_size> room;
  const Addresses addresses(room.data(), request.size());
  for (std::size_t offset = 0; offset < first.bytes; offset += first.piece) {
    std::ranges::transform(request, room.begin(), [&](const Event* event) { return event->address + offset; });
    if (first.type == Event::Type::shared)
      count_conflicts(addresses, active, first.piece, counts);
    else
      count_sectors(addresses, first.piece, writes(first.site->action), counts);
  }
}

void WarpTrace::count(unsigned paused) {
  unsigned left = 0;
  for (unsigned lane = 0; lane < lanes.size(); ++lane) left |= unsigned{!lanes[lane].is_empty()} << lane;

  while (left != 0 && (paused & ~left) == 0) {
    const Site* earliest = nullptr;
    unsigned active = 0;
    for (unsigned rest = left; rest != 0; rest &= rest - 1) {
      const auto lane = static_cast<unsigned>(std::countr_zero(rest));
      const Site* site = lanes[lane].front().site;
      if (site != earliest && (earliest == nullptr || comes_before(site, earliest))) earliest = site, active = 0;
      if (site == earliest) active |= 1U << lane;
    }

    std::array<const Event*, model::warp_size> request;
    std::size_t size = 0;
    for (unsigned rest = active; rest != 0; rest &= rest - 1) {
      const auto lane = static_cast<unsigned>(std::countr_zero(rest));
      request[size++] = &lanes[lane].pop();
      if (lanes[lane].is_empty()) left &= ~(1U << lane);
    }
    count_step({request.data(), size}, active);
  }
  for (LaneTrace& lane : lanes) lane.reuse_if_empty();
  if (paused == 0) load_count_ = 0;
}

}  // namespace gpulab::sim
