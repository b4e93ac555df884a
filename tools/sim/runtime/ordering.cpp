#include "ordering.hpp"

#include <algorithm>

namespace gpulab::sim {
namespace {

constexpr std::uint64_t every_block = UINT64_MAX;

Knowledge& knowledge_of(Knowledge*& holder) {
  return *(holder != nullptr ? holder : holder = &grid->all_knowledge.emplace_back());
}

Time synced_until(const Thread& thread, unsigned lane) {
  const Warp& warp = *thread.warp;
  return warp.synced.empty() ? warp.all_synced : std::max(warp.all_synced, warp.synced[thread.lane][lane]);
}

void release(const void* address, std::uint64_t audience, const Thread& thread, Time fenced) {
  Knowledge& word = grid->released[{address, audience}];
  // Whoever sees this atomic has seen those before it. That is why the last block may reset the counter with a plain
  // store.
  word.learn(word_agent(address), tick());
  if (!word.learn(thread_agent(thread.id), fenced)) return;
  const Block& block = *thread.block;
  if (block.last_barrier != 0) word.learn(block_agent(block.id), std::min(fenced, block.last_barrier));
  for (const Thread& lane : thread.warp->lanes) {
    const Time synced = synced_until(thread, lane.lane);
    if (synced > block.last_barrier) word.learn(thread_agent(lane.id), std::min(fenced, synced));
  }
  word.learn_from(thread.knowledge, now);
  word.learn_from(block.knowledge, now);
}

// In "all fence; barrier; one signals", the one speaks for all. So a fence before a barrier counts for all after it.
void share_fences(std::span<Thread> threads, unsigned lanes, Time last_time, Time time) {
  const auto takes_part = [&](const Thread& thread) { return (lanes >> thread.lane & 1) != 0; };
  for (const auto last_fence : {&Thread::block_fence, &Thread::device_fence}) {
    const auto has_fenced = [&](const Thread& thread) { return takes_part(thread) && thread.*last_fence > last_time; };
    const auto has_fenced_too_soon = [&](const Thread& thread) {
      return has_fenced(thread) && thread.last_store >= thread.*last_fence;
    };
    if (std::ranges::none_of(threads, has_fenced) || std::ranges::any_of(threads, has_fenced_too_soon)) continue;
    for (Thread& thread : threads) {
      if (takes_part(thread)) thread.*last_fence = time;
    }
  }
}

}  // namespace

Distance distance_within_block(const Access& access, const Thread& thread) {
  if (access.time < thread.block->last_barrier) return Distance::ordered;
  const std::uint32_t lane = access.thread - (thread.id - thread.lane);
  if (lane >= model::warp_size) return Distance::block;
  return access.time < synced_until(thread, lane) ? Distance::ordered : Distance::warp;
}

bool was_handed_over(const Access& access, const void* address, const Thread& thread) {
  const std::array agents{thread_agent(access.thread), block_agent(access.thread / grid->launch.block_size()),
                          word_agent(address)};
  const std::span possible = std::span(agents).first(access.site()->action > Action::atomic_read ? 3 : 2);
  return std::ranges::any_of(std::array{thread.knowledge, thread.block->knowledge}, [&](const Knowledge* knowledge) {
    return knowledge != nullptr && knowledge->covers(possible, access.time);
  });
}

void fence(Thread& thread, Scope scope) {
  thread.block_fence = tick();
  if (scope == Scope::device) thread.device_fence = now;
}

void release_through(const void* word, Space space, const Thread& thread) {
  const bool reaches_all = space != Space::shared && thread.device_fence != 0;
  if (reaches_all) release(word, every_block, thread, thread.device_fence);
  if (thread.block_fence > (reaches_all ? thread.device_fence : 0))
    release(word, thread.block->id, thread, thread.block_fence);
}

// CUDA's memory model asks for a fence on this side too, but its programming guide leaves that out, and so do most.
void acquire_through(const void* word, Space space, Thread& thread) {
  if (grid->released.empty()) return;
  for (const std::uint64_t audience : {thread.block->id, every_block}) {
    const auto found = grid->released.find({word, audience});
    if (found != grid->released.end()) knowledge_of(thread.knowledge).learn_from(&found->second, now);
    if (space == Space::shared) return;
  }
}

void order_block(Block& block) {
  for (Thread& thread : block.threads) {
    if (thread.knowledge != nullptr)
      knowledge_of(block.knowledge).learn_from(std::exchange(thread.knowledge, nullptr), now);
  }
  const Time last_time = std::exchange(block.last_barrier, tick());
  share_fences(block.threads, ~0U, last_time, now);
}

void order_lanes(Warp& warp, unsigned lanes) {
  const auto each_lane = [&](const auto& visit) {
    for (Thread& lane : warp.lanes) {
      if ((lanes >> lane.lane & 1) != 0) visit(lane);
    }
  };
  Knowledge* pooled = nullptr;
  Time last_time = warp.lanes[0].block->last_barrier;
  each_lane([&](const Thread& lane) {
    if (lane.knowledge != nullptr) knowledge_of(pooled).learn_from(lane.knowledge, now);
    last_time = std::max(last_time, synced_until(lane, lane.lane));
  });
  if (pooled != nullptr) each_lane([&](Thread& lane) { knowledge_of(lane.knowledge).learn_from(pooled, now); });

  const Time time = tick();
  share_fences(warp.lanes, lanes, last_time, time);
  if (static_cast<std::size_t>(std::popcount(lanes)) == warp.lanes.size()) {
    warp.all_synced = time;
    return;
  }
  warp.synced.resize(model::warp_size);
  std::array<Time, model::warp_size> joined{};
  each_lane([&](const Thread& lane) {
    std::ranges::transform(joined, warp.synced[lane.lane], joined.begin(),
                           [](Time a, Time b) { return std::max(a, b); });
    joined[lane.lane] = time;
  });
  each_lane([&](const Thread& lane) { warp.synced[lane.lane] = joined; });
}

}  // namespace gpulab::sim
