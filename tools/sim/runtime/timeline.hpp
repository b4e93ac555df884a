// The order of work between streams and the host.
//
// The simulator does each piece of work the moment that it is queued. What a GPU might have done otherwise is kept in
// vector clocks: for each stream, the last work that is sure to have finished.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gpulab_sim/vector_types.hpp"
#include "site.hpp"

namespace gpulab::sim {

// It only grows, and it ticks at every launch, copy, barrier and fence. So an access came before one of those exactly
// if its time is less.
using Time = std::uint64_t;
inline Time now = 1;
inline Time tick() { return ++now; }

// A launch, a copy or a fill.
struct Work {
  unsigned stream = 0;
  Time time = 0;
  const Site* site = nullptr;
  const char* name = "";  // of the kernel, or of the call
};

class Clock {
 public:
  bool covers(const Work& work) const { return work.stream < finished_.size() && finished_[work.stream] >= work.time; }
  bool covers(const Clock& other) const;
  void add(const Work& work);
  void add(const Clock& other);

 private:
  std::vector<Time> finished_;
};

// What the host has waited for.
Clock& host_clock();

struct Launch {
  Work work;
  dim3 grid;
  dim3 block;

  unsigned block_size() const { return block.x * block.y * block.z; }
  std::uint64_t block_count() const { return std::uint64_t{grid.x} * grid.y * grid.z; }
};

void log_launch(const Launch& launch);
// The launch that was running at this time.
const Launch& launch_at(Time time);
// True if `clock` covers every launch so far.
bool covers_all_launches(const Clock& clock);

// Of the `linear`-th in a box, with x running fastest.
uint3 index_in(dim3 box, std::uint64_t linear);
// "block (3,0,0), thread (17,0,0)", for a thread that is numbered across the whole grid.
std::string name_thread(const Launch& launch, std::uint64_t thread);
// "kernel add, block ..."
std::string name_kernel_thread(const Launch& launch, std::uint64_t thread);

}  // namespace gpulab::sim
