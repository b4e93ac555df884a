// Decides who runs. It is the same order every time: a warp runs until all its lanes must wait, and a block to its end.
// Only a block that waits for other blocks, or shares a queue of jobs with them, makes way for them.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>

#include "cost/gpu.hpp"
#include "meetings.hpp"
#include "metering.hpp"

namespace gpulab::sim {
namespace {

constexpr unsigned polling_rounds = 4;
// A stop costs about as much as this many steps. Counting it keeps the time to give up alike for all kinds of loop.
constexpr unsigned steps_per_stop = 8;

using State = Path::State;

bool any_is(const Block& block, State state) {
  return std::ranges::any_of(
      block.warps, [&](const Warp& warp) { return std::ranges::count(warp.paths, state, &Path::state) != 0; });
}

void wake_pollers(Block& block) {
  for (Warp& warp : block.warps) {
    for (Path& path : warp.paths) path.state = path.state == State::polling ? State::ready : path.state;
  }
}

void start_warp(Worker& worker, Block& block, Warp& warp) {
  const Function& kernel = *worker.grid.kernel;
  warp.paths.assign(1, {&warp.kernel_frame, kernel.code.data(), warp.existing});
  warp.live = warp.existing;
  warp.excused = warp.undefined_lanes = 0;
  warp.first_thread = block.first_thread + warp.index * lane_count;
  warp.chain = {};
  warp.impatience = 0;
  warp.last_address = 0;
  warp.synced.clear();
  warp.taints.steered = {};
  warp.late_stores.clear();
  std::ranges::fill(warp.stack_written, 0);
  if (kernel.has_fences) warp.fencing.assign(lane_count, {});
}

// The first blocks show whether the rest are worth sharing out: helpers leave every checked access to the main worker.
class Pacing {
 public:
  // 0 if they are not.
  std::uint64_t batch_size(const Worker& worker, std::uint64_t done) {
    using namespace std::chrono_literals;
    if (!worker.grid.kernel->is_plain || worker.observer != nullptr || !std::has_single_bit(done) || tries_ == 3)
      return 0;
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start_;
    // The first blocks also set up the meter and touch new pages, so a short time says little about the others.
    const std::uint64_t left = worker.grid.shape.block_count() - done;
    if (elapsed < 3ms || elapsed * left < 4ms * done || elapsed < 400ns * worker.checked_accesses) return 0;
    ++tries_;
    constexpr std::uint64_t most_put_off = 1 << 14;
    return std::max<std::uint64_t>(1, std::min(static_cast<std::uint64_t>(200ms * done / elapsed),
                                               most_put_off * done / (worker.checked_accesses + 1)));
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  unsigned tries_ = 0;
};

void run_blocks(Worker& worker) {
  const Geometry& shape = worker.grid.shape;
  const std::uint64_t total = shape.block_count();
  // The registers are only an estimate, so they must not keep a block from starting that others wait for.
  const std::size_t room = std::size_t{gpu().multiprocessors} *
                           occupancy_of(shape.block_size(), 1, worker.grid.occupancy.shared_bytes).blocks();
  std::deque<std::unique_ptr<Block>> waiting;
  std::unique_ptr<Block> block;
  std::size_t at_grid_barrier = 0;  // how many in a row
  Pacing pacing;
  for (std::uint64_t next = 0; next < total || !waiting.empty();) {
    if (next < total && waiting.size() < room) {
      if (!block) block = make_block(worker);
      // Only neighbours change places, since much working code counts on blocks starting roughly in order.
      start_block(worker, *block, worker.grid.has_other_order && (next ^ 1) < total ? next ^ 1 : next);
      ++next;
    } else {
      if (at_grid_barrier >= waiting.size()) pass_grid_barrier(worker, waiting), at_grid_barrier = 0;
      block = std::move(waiting.front());
      waiting.pop_front();
    }
    if (!run_block(worker, *block)) {
      at_grid_barrier = any_is(*block, State::ready) ? 0 : at_grid_barrier + 1;
      waiting.push_back(std::exchange(block, nullptr));
      continue;
    }
    at_grid_barrier = 0;
    ++worker.blocks_ended;
    worker.meter.add_block(block->id, block->log);
    if (worker.observer != nullptr) worker.observer->on_block_end(worker, rough_cycles(block->log.chain));
    if (const std::uint64_t batch_size = waiting.empty() ? pacing.batch_size(worker, next) : 0; batch_size != 0)
      next = run_in_parallel(worker, *block, next, batch_size);
    if (worker.steps > worker.next_check_in) check_in(worker, nullptr);
  }
}

}  // namespace

std::unique_ptr<Block> make_block(Worker& worker) {
  static std::atomic<std::uint64_t> serials = 0;
  const Function& kernel = *worker.grid.kernel;
  const dim3 box = worker.grid.shape.block;
  const unsigned size = worker.grid.shape.block_size();
  auto block = std::make_unique<Block>();
  block->serial = ++serials;
  block->warps.resize((size + lane_count - 1) / lane_count);
  std::array<unsigned, 3> index{};
  for (unsigned rank = 0; rank < size; ++rank) {
    Warp& warp = block->warps[rank / lane_count];
    warp.existing |= Mask{1} << rank % lane_count;
    for (std::size_t axis = 0; axis < 3; ++axis) warp.thread_index[axis].lanes[rank % lane_count] = index[axis];
    ++index[0];
    if (index[0] == box.x) index = {0, index[1] + 1, index[2]};
    if (index[1] == box.y) index = {0, 0, index[2] + 1};
    if (rank % lane_count != 0) continue;
    warp.index = rank / lane_count;
    warp.kernel_frame = {&kernel, std::unique_ptr<Row[]>(new Row[kernel.frame_rows])};
    warp.stack.resize(kernel.local_bytes / 4);
    warp.stack_written.resize(warp.stack.size());
  }
  return block;
}

void start_block(Worker& worker, Block& block, std::uint64_t id) {
  const dim3 box = worker.grid.shape.grid;
  const auto linear = static_cast<unsigned>(id);
  block.id = id;
  block.first_thread = linear * worker.grid.shape.block_size();
  block.index = {linear % box.x, linear / box.x % box.y, linear / box.x / box.y};
  block.last_barrier = ++worker.now;
  block.knowledge = nullptr;
  block.arrived = {};
  block.early_returns.clear();
  block.taints.clear();
  block.log.work = 0;
  block.log.l1.clear(), block.log.l2.clear();
  block.log.watches_l1 = (worker.main != nullptr ? worker.main : &worker)->meter.watches_l1(id);
  for (auto& [variable, array] : block.shared) array.region.written.clear(), array.names.clear();
  for (Warp& warp : block.warps) start_warp(worker, block, warp);
}

bool run_block(Worker& worker, Block& block) {
  worker.block = &block;
  block.has_drawn_ticket = false;
  for (unsigned polls = 0; polls < polling_rounds;) {
    bool has_ended = true;
    for (std::size_t turn = 0; turn < block.warps.size(); ++turn) {
      Warp& warp = block.warps[worker.grid.has_other_order ? block.warps.size() - 1 - turn : turn];
      run_warp(worker, warp);
      has_ended &= warp.live == 0;
    }
    worker.steps += steps_per_stop * block.warps.size();
    if (has_ended) return end_log(block), true;
    if (pass_counted_barriers(worker)) continue;
    if (any_is(block, State::polling)) {
      wake_pollers(block);
      if (block.has_drawn_ticket) return false;
      ++polls;
    } else if (any_is(block, State::at_meeting)) {
      break_meeting_deadlocks(worker);
    } else if (!pass_block_barrier(worker)) {
      return false;
    }
  }
  return false;
}

void check_in(Worker& worker, const Effect* in_loop) {
  constexpr std::uint64_t steps_between = 1 << 17;
  worker.next_check_in = worker.steps + steps_between;
  if (worker.main == nullptr && (worker.steps > worker.grid.most_steps || worker.grid.check_in(worker.blocks_ended)))
    throw Fault{cudaErrorLaunchTimeout};
  if (in_loop == nullptr || worker.steps <= worker.step_limit) return;
  worker.outcome.output.clear();
  worker.fault(
      Kind::never_ends, *in_loop,
      {fmt::format("In {} is still in this loop. For {} steps no thread has ended, and none has touched new memory.",
                   worker.name_lane(first_lane(worker.lanes)), worker.patience),
       "check the loop's condition: does its variable move, and can an unsigned one go below 0? If it waits for a "
       "flag, someone must set it, from a block that has room to start; here the host cannot. If the kernel is "
       "only very long, raise --max-steps."},
      cudaErrorLaunchTimeout);
}

Outcome run_grid(const Grid& grid) {
  Worker worker(grid);
  try {
    run_blocks(worker);
  } catch (const Fault& fault) {
    worker.outcome.fault = fault.error;
  }
  worker.outcome.steps = worker.steps;
  worker.take_counts(worker.outcome);
  worker.meter.finish();
  collect_footprints(worker, worker.outcome);
  return std::move(worker.outcome);
}

}  // namespace gpulab::sim
