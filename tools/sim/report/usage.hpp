// What a program asks of the device apart from its kernels' own work, for the journal.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "support/forever.hpp"

namespace gpulab::sim {

// Some short pieces, evenly spread, of an array that the host has filled for kernels.
struct Glimpse {
  std::size_t array_bytes = 0;
  std::vector<std::string> pieces;  // in hexadecimal
};

struct Usage {
  double seconds = 0;       // on the estimated timeline, from the first call until the device is idle
  double copy_seconds = 0;  // of all copies, whether or not they overlap
  double overlap = 0;       // per cent of the time that is saved as copies in, kernels and copies out run at once
  std::uint64_t copies = 0;
  std::uint64_t bytes_to_device = 0;
  std::uint64_t bytes_to_host = 0;
  // By any way, also through managed and pinned memory: all that has reached the host, and the most that it has then
  // sent back in one piece, other than to fill an array with one value.
  std::uint64_t bytes_seen = 0;
  std::uint64_t bytes_sent_back = 0;
  std::uint64_t allocations = 0;
  std::uint64_t library_launches = 0;  // of Thrust's and CUB's kernels
  std::uint64_t handles_left = 0;      // streams and events that have not been destroyed
  std::uint64_t steps = 0;             // the simulator's own effort
  bool is_complete = true;             // the measured part has come to its end
  bool is_over_budget = false;
  std::map<std::uint64_t, Glimpse> glimpses{};  // by the arrays' addresses; only while kernels are skipped
};

inline Usage& usage() { return forever<Usage>(); }

}  // namespace gpulab::sim
