// The state of a block that is running, and of its warps.
#pragma once

#include <optional>

#include "cost/meter.hpp"
#include "knowledge.hpp"
#include "memory/region.hpp"
#include "shadow.hpp"
#include "taint.hpp"
#include "translator/code.hpp"

namespace gpulab::sim {

// A warp whose impatience has reached this is taken to be waiting for others, and makes way for them.
inline constexpr unsigned polling_impatience = 1024;

// One call of a function, by some lanes of a warp.
struct Frame {
  const Function* function = nullptr;
  std::unique_ptr<Row[]> registers;
  Frame* caller = nullptr;
  const Instruction* return_to = nullptr;
  Mask lanes = 0;  // those that have not returned
  unsigned depth = 0;
  std::size_t stack_start = 0;
  std::size_t gpu_stack_bytes = 0;  // the least that a GPU would need for this call and those that led to it
  std::vector<Taint> taints{};      // of its registers
};

// Lanes that are at one place in the code.
struct Path {
  enum class State : std::uint8_t { ready, polling, at_meeting, at_barrier };

  const Effect& stop() const { return *next[-1].effect; }

  Frame* frame;
  const Instruction* next;
  Mask lanes;
  State state = State::ready;
  unsigned barrier = 0;  // its number plus one, if it waits for a number of threads
  Mask mask = 0;         // the lanes that it waits for at a meeting
};

// A shuffle from a lane that took no part gives an undefined value. Correct code does that and then ignores the value,
// so the mistake is reported only when it reaches memory.
struct Undefined {
  const Effect* shuffle = nullptr;
  unsigned reader = 0;
  unsigned source_lane = 0;
  Mask mask = 0;
  std::optional<std::uint64_t> offered;  // the reader's own value; if it keeps that, it has ignored the other
};

// What a thread needs only if the kernel has fences. The arrays go by Scope.
struct Fencing {
  std::array<Time, 2> released{};
  std::array<Time, 2> acquired{};
  Time last_store = 0;
  Time locked = 0;  // when a compare-and-swap in a loop last succeeded
  Knowledge* knowledge = nullptr;
};

// The store of an asynchronous copy.
struct LateStore {
  const Effect* effect;
  Mask lanes;
  Lanes<unsigned> groups;  // how many each lane had committed
  Lanes<Address> addresses;
  std::array<Row, 4> words;
};

struct EffectState;

struct Warp {
  std::array<Row, 3> thread_index{};
  std::vector<Path> paths;
  Mask existing = 0;
  Mask live = 0;
  Mask excused = 0;                    // they have left, or are leaving, by `return`
  Lanes<const Effect*> returned_at{};  // of those, until a barrier has missed them
  unsigned index = 0;
  std::uint32_t first_thread = 0;  // numbered across the grid
  Chain chain;                     // its estimated time so far
  Frame kernel_frame;
  std::vector<std::unique_ptr<Frame>> called;
  std::vector<Lanes<std::uint64_t>> mail;  // what calls and meetings send

  // Local memory: a row for each word, and the lanes that have written it.
  std::vector<Row> stack;
  std::vector<Mask> stack_written;

  // Reading one word over and over is how a thread waits for another.
  Address last_address = 0;
  std::array<const EffectState*, 4> recent_reads{};
  unsigned impatience = 0;
  unsigned read_count = 0;

  Time all_synced = 0;
  std::vector<Lanes<Time>> synced;  // by pairs of lanes, once only some have met
  std::vector<Fencing> fencing;
  Mask undefined_lanes = 0;
  std::vector<Undefined> undefined;
  WarpTaints taints;
  std::vector<LateStore> late_stores;
  Lanes<unsigned> committed_groups{};
};

// A block's own copy of a __shared__ variable.
struct SharedArray {
  explicit SharedArray(const Region& declared, std::size_t bytes);

  std::vector<Row> storage;
  Region region;
  Shadow shadow;
  // All `extern __shared__` arrays are one. These are the bytes written under each name.
  bool has_aliases = false;
  std::vector<std::pair<Address, ByteSet>> names;
};

// A `return` that was taken before a barrier, and the first thread that took it.
struct EarlyReturn {
  const Effect* statement;
  std::uint32_t thread;
};

struct Block {
  std::uint64_t id = 0;
  std::uint32_t first_thread = 0;
  std::array<unsigned, 3> index{};
  std::uint64_t serial = 0;  // it stays while the object is used for block after block
  Time last_barrier = 0;
  std::vector<Warp> warps;
  std::map<std::uint64_t, SharedArray> shared;  // by id, with 0 for the dynamic memory
  std::array<unsigned, 16> arrived{};           // at each barrier that waits for a number of threads
  std::array<unsigned, 16> awaited{};
  bool has_counted_barriers = false;
  bool has_drawn_ticket = false;  // in this turn
  std::vector<EarlyReturn> early_returns;
  MemoryTaints taints;
  BlockLog log;
  Knowledge* knowledge = nullptr;
};

}  // namespace gpulab::sim
