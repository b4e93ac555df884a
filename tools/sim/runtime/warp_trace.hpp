// Counts what a warp does, although its lanes run one after another.
//
// Each lane leaves a trace of the basic blocks that it entered and the memory that it touched. Replaying the traces
// side by side, always moving the lanes that are earliest in the code, joins them after an `if` or a loop as a GPU
// does. Lanes that move together are one step of the warp, and their accesses are one request.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "model.hpp"
#include "site.hpp"

namespace gpulab::sim {

struct Event {
  enum class Type : std::uint8_t { step, global, shared, atomic };

  Site* site;
  std::uintptr_t address = 0;
  std::uint32_t bytes = 0;
  std::uint8_t piece = 0;  // the bytes that one instruction can move; a larger struct takes several
  Type type = Type::step;
  bool is_shared = false;  // of an atomic
};

class LaneTrace {
 public:
  void add(const Event& event) { events_.push_back(event); }
  bool is_full() const { return events_.size() >= 2048; }
  bool is_empty() const { return next_ == events_.size(); }

  const Event& front() const { return events_[next_]; }
  const Event& pop() { return events_[next_++]; }
  void reuse_if_empty() {
    if (is_empty()) events_.clear(), next_ = 0;
  }

 private:
  std::vector<Event> events_;
  std::size_t next_ = 0;
};

class WarpTrace {
 public:
  // Adds to the counts of the sites. It stops when one of the `paused` lanes runs dry, since that has more to come.
  void count(unsigned paused);

  std::array<LaneTrace, model::warp_size> lanes;

 private:
  using Request = std::span<const Event* const>;

  void count_step(Request request, unsigned active);
  bool repeats_a_load(Request request, unsigned active);

  // The loads since the last store, atomic or barrier.
  struct Load {
    const Site* site;
    std::uint64_t addresses;  // a hash of them
  };
  std::array<Load, 16> loads_{};
  std::size_t load_count_ = 0;
};

}  // namespace gpulab::sim
