// A running launch: its threads, warps and blocks.
#pragma once

#include <deque>
#include <span>

#include "cuda_runtime.h"
#include "fiber.hpp"
#include "knowledge.hpp"
#include "region.hpp"
#include "warp_trace.hpp"

namespace gpulab::sim {

enum class State : std::uint8_t {
  ready,
  paused,   // its trace is full
  polling,  // it seems to wait for another thread, which should get a turn
  at_warp_op,
  at_block_barrier,
  at_grid_barrier,
  returned,     // by a `return`, which excuses it from barriers
  reached_end,  // at the kernel's closing brace
};

// What a thread brought to the barrier or warp operation that it waits at.
struct Meeting {
  Site* site = nullptr;
  WarpOp op = WarpOp::sync;
  unsigned mask = 0;
  std::uint64_t value = 0;
  int argument = 0;
  int width = 0;
  std::uint64_t result = 0;
};

// A shuffle from a lane that took no part gives an undefined value. Correct code does that and then ignores the value,
// so the mistake is reported only when it reaches memory.
struct Undefined {
  const Site* shuffle = nullptr;
  std::uint32_t reader = 0;
  unsigned source_lane = 0;
  unsigned mask = 0;
  std::optional<std::uint64_t> offered;  // the reader's own value; if it keeps that, it has ignored the other
};

// A hook runs before its store, so the value stored is known only at the thread's next hook.
struct PendingStore {
  const Site* site = nullptr;
  Region* region = nullptr;
  const std::byte* address = nullptr;
  std::vector<std::byte> old_bytes;
  std::optional<Access> rival;  // an unordered write, which is harmless if it wrote the same
};

struct Block;

struct Thread {
  bool is_live() const { return state < State::returned; }

  Fiber fiber;
  State state = State::ready;
  std::uint32_t id = 0;  // across the grid
  unsigned lane = 0;
  uint3 index{};
  Block* block = nullptr;
  struct Warp* warp = nullptr;
  LaneTrace* trace = nullptr;

  Site* frame = nullptr;  // the call that it is in
  unsigned calls_too_deep = 0;
  Meeting meeting;
  Undefined undefined;

  // How much it looks as if it were waiting for another thread.
  unsigned impatience = 0;
  const void* last_address = nullptr;
  Site* last_site = nullptr;

  // Its last few plain reads, in a ring.
  std::array<std::pair<const void*, Site*>, 4> reads{};
  unsigned read_count = 0;

  // Its latest fences, and what it has learnt from others' atomics.
  Time block_fence = 0;
  Time device_fence = 0;
  Time last_store = 0;  // to global memory
  Knowledge* knowledge = nullptr;
};

struct Warp {
  std::span<Thread> lanes;
  Time all_synced = 0;
  // After a __syncwarp of only some lanes: synced[a][b] is the time before which b's accesses are behind a.
  std::vector<std::array<Time, model::warp_size>> synced;
};

struct Block {
  std::uint64_t id = 0;
  uint3 index{};
  std::vector<Thread> threads;
  std::vector<Warp> warps;
  Time last_barrier = 0;
  Knowledge* knowledge = nullptr;
  std::vector<Region*> shared;  // the variables that it has touched
  std::size_t shared_bytes = 0;
};

struct Grid {
  Kernel kernel{};
  Launch launch;
  int device = 0;
  std::size_t dynamic_shared_bytes = 0;
  std::size_t shared_bytes_allowed = 0;
  bool is_cooperative = false;
  Clock finished_before;  // the work that this launch waited for
  bool follows_all_launches = false;
  Site* root = nullptr;

  Time last_barrier = 0;
  std::deque<Knowledge> all_knowledge;
  // What was released through each atomic word: to one block, or to every block.
  std::map<std::pair<const void*, std::uint64_t>, Knowledge> released;

  PendingStore pending_store;
  std::uint64_t steps = 0;
  std::uint64_t step_limit = 0;  // moves on with every sign of progress
  std::uint64_t patience = 0;
  cudaError_t fault = cudaSuccess;

  void note_progress() { step_limit = steps + patience; }
};

// Null in host code. A program may have several host threads, but only one of them runs a kernel at a time.
[[gnu::tls_model("initial-exec")]] inline thread_local Thread* running = nullptr;
inline Grid* grid = nullptr;

// Runs every thread to its end, or until one faults.
void run_grid(Grid& launch);

// These are for the running thread.

// Lets others run, until the scheduler makes it ready again.
void wait_as(State state);
// Ends the whole launch, as a GPU does.
[[noreturn]] void fault(cudaError_t error);
// Call it at the start of every basic block: the only place where a thread is stopped against its will.
void take_step(Thread& thread, std::uintptr_t return_address);
// "kernel add, block (0,0,0), thread (3,0,0)"
std::string name_of(const Thread& thread);

}  // namespace gpulab::sim
