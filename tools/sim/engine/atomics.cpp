// CUDA's atomics. Only one lane at a time does its own, so a plain read and write is atomic enough.
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "gpulab_sim/half_bits.hpp"
#include "ir/constants.hpp"
#include "meetings.hpp"
#include "memory/memory.hpp"
#include "metering.hpp"
#include "races.hpp"

namespace gpulab::sim {
namespace {

std::uint64_t real_sum(std::uint64_t a, std::uint64_t b, std::size_t bytes, Number number) {
  const auto low_a = static_cast<std::uint32_t>(a);
  const auto low_b = static_cast<std::uint32_t>(b);
  if (number == Number::bfloat) return nearest_bfloat(bfloat_to_float(low_a) + bfloat_to_float(low_b));
  if (bytes == 2) return nearest_half(half_to_float(low_a) + half_to_float(low_b));
  if (bytes == 4) return std::bit_cast<std::uint32_t>(std::bit_cast<float>(low_a) + std::bit_cast<float>(low_b));
  return std::bit_cast<std::uint64_t>(std::bit_cast<double>(a) + std::bit_cast<double>(b));
}

std::uint64_t updated(const Effect& effect, std::uint64_t old, std::uint64_t value, std::uint64_t expected) {
  const auto bits = static_cast<unsigned>(8 * effect.site.bytes);
  const auto is_less = [&] {
    if (effect.number == Number::real)
      return bits == 64 ? std::bit_cast<double>(value) < std::bit_cast<double>(old)
                        : std::bit_cast<float>(static_cast<std::uint32_t>(value)) <
                              std::bit_cast<float>(static_cast<std::uint32_t>(old));
    return effect.number == Number::signed_integer ? ir::sign_extended(value, bits) < ir::sign_extended(old, bits)
                                                   : value < old;
  };
  switch (effect.kind<AtomicOp>()) {
    case AtomicOp::add:
      return effect.number >= Number::real ? real_sum(old, value, effect.site.bytes, effect.number)
                                           : ir::low_bits(old + value, bits);
    case AtomicOp::min:
      return is_less() ? value : old;
    case AtomicOp::max:
      return is_less() ? old : value;
    case AtomicOp::increment:
      return old >= value ? 0 : old + 1;
    case AtomicOp::decrement:
      return old == 0 || old > value ? value : old - 1;
    case AtomicOp::bit_and:
      return old & value;
    case AtomicOp::bit_or:
      return old | value;
    case AtomicOp::bit_xor:
      return old ^ value;
    case AtomicOp::compare_and_swap:
      return old == expected ? value : old;
    case AtomicOp::load:
      return old;
    default:
      return value;
  }
}

// These are right whatever an earlier look at the word saw. An addition is not.
void note_peeks(Worker& worker, const Effect& effect) {
  constexpr std::array corrective{AtomicOp::compare_and_swap, AtomicOp::min, AtomicOp::max, AtomicOp::bit_and,
                                  AtomicOp::bit_or};
  if (std::ranges::count(corrective, effect.kind<AtomicOp>()) == 0) return;
  const unsigned lane = first_lane(worker.lanes);
  const Address address = worker.wide(effect.inputs[0])[lane] + static_cast<Address>(effect.offset);
  for (const EffectState* read : worker.warp->recent_reads) {
    if (read == nullptr || read->effect->site.action != Action::read) continue;
    AccessMemo& memo = *read->memo;
    if (memo.peeks_at == memo.target.origin ||
        memo.last_address + static_cast<Address>(std::ptrdiff_t{memo.pattern.deltas[lane]}) != address)
      continue;
    note_peek(read->effect->site, as_pointer(memo.peeks_at = memo.target.origin));
  }
}

// An atomic load or store is a request like any other.
void count_request(Worker& worker, EffectState& state, const Lanes<Address>& addresses) {
  Pattern& pattern = state.memo->pattern;
  const Address first = addresses[first_lane(worker.lanes)];
  const auto bytes = static_cast<unsigned>(state.effect->site.bytes);
  if (!pattern.matches(addresses, first, worker.lanes) && !pattern.set(addresses, first, worker.lanes, bytes)) return;
  const Address address = first + static_cast<Address>(state.effect->offset);
  if (is_shared_address(first)) {
    ++state.shared_requests, state.bank_conflicts +=
                             pattern.bank_conflicts(address, bytes, state.effect->kind<AtomicOp>() == AtomicOp::store);
  } else {
    ++state.global_requests, state.sectors += pattern.sectors(address);
    state.fewest_sectors += (count_lanes(pattern.distinct()) * bytes + 31) / 32;
  }
}

std::uint64_t run_for_lane(Worker& worker, EffectState& state, Address address, unsigned lane, bool is_witness,
                           Mask& changed) {
  const Effect& effect = *state.effect;
  const auto op = effect.kind<AtomicOp>();
  const std::size_t bytes = effect.site.bytes;
  AccessMemo& memo = *state.memo;
  if (is_local_address(address)) {
    worker.fault(Kind::crash, effect,
                 {"In " + worker.name_lane(lane) +
                      " applies an atomic to a local variable. A GPU faults, and each thread has its own anyway.",
                  "put the variable in global or __shared__ memory."},
                 cudaErrorIllegalAddress);
  }
  const bool is_known = memo.block_serial == worker.block->serial && memo.size >= bytes &&
                        address - memo.target.origin <= memo.size - bytes && (address & (bytes - 1)) == 0;
  if (!is_known && admit(worker, state, address, worker.wide(effect.inputs[1])[lane], lane).region == nullptr) return 0;
  const Target& target = memo.target;
  const std::size_t offset = address - target.origin;
  const Range range{offset, offset + bytes};
  const bool is_written = target.region->written.has_all(range);
  if (!is_written && op != AtomicOp::store && op != AtomicOp::exchange)
    check_written(worker, effect, target, offset, lane);

  const std::uint64_t value = ir::low_bits(worker.wide(effect.inputs[2])[lane], static_cast<unsigned>(8 * bytes));
  if (has_lane(worker.warp->undefined_lanes, lane))
    use_undefined(worker, effect, lane, std::as_bytes(std::span(&value, 1)).first(bytes));
  std::uint64_t old = 0;
  bytes == 4 ? std::memcpy(&old, target.region->data + offset, 4)
             : std::memcpy(&old, target.region->data + offset, bytes);
  const std::uint64_t result = updated(effect, old, value, worker.wide(effect.inputs[3])[lane]);
  const bool only_reads = op == AtomicOp::load || (op == AtomicOp::compare_and_swap && result == old);
  changed |= result != old ? lane_bits[lane] : 0;

  if (target.visit != nullptr) {
    target.visit->may_be_written |= !only_reads;
    Range& extent = target.visit->extents[footprint_of(effect)][memo.extent].range;
    extent = {std::min(extent.begin, range.begin), std::max(extent.end, range.end)};
    if (!target.visit->touched[footprint_of(effect)].surely_has(range))
      note_visit(worker, effect, target, offset, lane, nullptr);
    state.events += op < AtomicOp::load ? 1 : 0;
  }
  if (op != AtomicOp::store && !only_reads && !worker.released.empty()) acquire_through(worker, address, lane);
  if (is_witness && is_checked_for_races(effect))
    check_races(worker, state, target, only_reads ? Action::atomic_read : Action::atomic, offset, lane, nullptr);
  if (only_reads) return old;
  if (!worker.warp->fencing.empty())
    worker.warp->fencing[lane].locked = op == AtomicOp::compare_and_swap && effect.is_in_loop ? ++worker.now : 0;
  bytes == 4 ? std::memcpy(target.region->data + offset, &result, 4)
             : std::memcpy(target.region->data + offset, &result, bytes);
  if (!is_written) target.region->written.add(range);
  if (!worker.warp->fencing.empty() && is_checked_for_races(effect)) release_through(worker, address, lane);
  return old;
}

}  // namespace

void run_atomic(Worker& worker, const Effect& effect) {
  EffectState& state = worker.begin(effect);
  if (!state.memo) state.memo = std::make_unique<AccessMemo>();
  const Lanes<Address>& addresses = worker.wide(effect.inputs[0]);
  if (effect.kind<AtomicOp>() >= AtomicOp::load) count_request(worker, state, addresses);
  note_peeks(worker, effect);
  Mask changed = 0;
  Warp& warp = *worker.warp;
  const Address first = addresses[first_lane(worker.lanes)];
  // Of the lanes that add to one word, two can speak for all.
  const bool is_one_sum = effect.kind<AtomicOp>() == AtomicOp::add && warp.fencing.empty() &&
                          (worker.lanes & lanes_where([&](unsigned lane) { return addresses[lane] != first; })) == 0;
  const Mask witnesses = is_one_sum ? (worker.lanes & -worker.lanes) | std::bit_floor(worker.lanes) : all_lanes;
  for (Mask left = worker.lanes; left != 0;) {
    const unsigned lane = first_lane(worker.grid.has_other_order ? std::bit_floor(left) : left);
    left &= ~lane_bits[lane];
    worker.wide(effect.results[0])[lane] = run_for_lane(
        worker, state, addresses[lane] + static_cast<Address>(effect.offset), lane, has_lane(witnesses, lane), changed);
  }
  if (effect.kind<AtomicOp>() < AtomicOp::load) meter_atomic(worker, state, addresses, changed);
  warp.impatience += std::exchange(warp.last_address, first) == first && changed == 0 ? 256 : 1;
  // On a GPU the other warps and blocks run meanwhile, so the first cannot take all the jobs.
  if (effect.draws_tickets) warp.impatience += polling_impatience, worker.block->has_drawn_ticket = true;
}

}  // namespace gpulab::sim
