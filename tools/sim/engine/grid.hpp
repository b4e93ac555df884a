// The engine, from outside: it is given a launch, and says what that did.
#pragma once

#include <functional>

#include "cost/occupancy.hpp"
#include "cost/readings.hpp"
#include "gpulab_sim/runtime_types.hpp"
#include "gpulab_sim/vector_types.hpp"
#include "memory/region.hpp"
#include "observer.hpp"
#include "report/tally.hpp"
#include "translator/code.hpp"

namespace gpulab::sim {

struct Geometry {
  unsigned block_size() const { return block.x * block.y * block.z; }
  std::uint64_t block_count() const { return std::uint64_t{grid.x} * grid.y * grid.z; }

  dim3 grid;
  dim3 block;
  std::size_t shared_bytes = 0;  // dynamic
};

// What a kernel finds on its device, and may change.
struct DeviceState {
  int index = 0;
  std::uint64_t peers = 0;  // a bit for each device whose memory it may touch
  std::size_t stack_bytes = 1024;
  std::size_t heap_bytes = 8 << 20;
  std::size_t heap_in_use = 0;
  std::uint64_t clock = 0;
};

struct Grid {
  Work work;
  const Function* kernel;
  Geometry shape;
  Occupancy occupancy;
  std::size_t static_shared_bytes;
  unsigned extern_shared_arrays;
  std::span<const std::byte> arguments;
  bool is_cooperative;
  DeviceState& device;
  const Clock& finished_before;
  bool follows_a_failure;  // then unwritten memory is no news
  // Called now and then with the number of blocks that have ended. True means that the user wants the program to stop.
  std::function<bool(std::uint64_t)> check_in;
  Observer* observer = nullptr;
  bool has_other_order = false;
  std::uint64_t most_steps = UINT64_MAX;  // on one core; soon after that many it is cut short
};

struct ChildLaunch {
  Address kernel;
  Geometry shape;
  std::vector<std::byte> arguments;
  bool is_tail;
  const Site* site;
};

struct Footprint {
  Region* region;
  Action action;
  std::vector<Range> ranges;
  std::shared_ptr<std::vector<SiteExtent>> extents;
};

struct Outcome {
  cudaError_t fault = cudaSuccess;
  std::uint64_t steps = 0;
  std::vector<SiteCounts> counts;
  Readings readings;
  std::vector<Footprint> footprints;
  std::vector<ChildLaunch> children;
  std::string output;
  const Site* first_printf = nullptr;
  bool has_whole_footprints = true;    // a very ragged one is cut short
  bool depends_only_on_memory = true;  // no clock, heap, printf or launch
};

Outcome run_grid(const Grid& grid);

}  // namespace gpulab::sim
