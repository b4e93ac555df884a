#include "launches.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <set>

#include "cost/gpu.hpp"
#include "devices.hpp"
#include "engine/device_code.hpp"
#include "explain/explain.hpp"
#include "host_access.hpp"
#include "measuring.hpp"
#include "printing.hpp"
#include "repeats.hpp"
#include "standalone.hpp"
#include "support/forever.hpp"
#include "support/settings.hpp"

namespace gpulab::sim {
namespace {

struct Configuration {
  Geometry shape;
  cudaStream_t stream;
  const Site* site;
};

// A stack, since working out one launch's arguments may launch another kernel.
thread_local std::array<Configuration, 8> configurations;
thread_local std::size_t configuration_count = 0;
thread_local const Site* chevrons_site = nullptr;

struct Launch {
  const Kernel& kernel;
  Geometry shape;
  std::vector<std::byte> arguments;
  bool is_cooperative;
  int device;
};

std::shared_ptr<CUgraphNode_st::Launch> describe_for_node(const void* stub, const Launch& launch) {
  auto kept = std::make_shared<CUgraphNode_st::Launch>();
  kept->bytes = launch.arguments;
  for (const ArgumentPiece& parameter : launch.kernel.parameters)
    kept->arguments.push_back(&kept->bytes[parameter.offset]);
  kept->described = {const_cast<void*>(stub), launch.shape.grid,
                     launch.shape.block,      static_cast<unsigned>(launch.shape.shared_bytes),
                     kept->arguments.data(),  nullptr};
  return kept;
}

void leave_traces(const Outcome& outcome, const Work& work) {
  for (const auto& [region, action, ranges, extents] : outcome.footprints) {
    if (region->freed_at != nullptr) continue;
    note_use(*region, {work, action, extents}, ranges);
    if (writes(action) || region->unread_result_of.time != work.time)
      region->unread_result_of = writes(action) ? work : Work();
    if (writes(action) && region->host_can_reach()) note_result_reaches_host();
  }
  const bool has_results =
      std::ranges::any_of(outcome.footprints, [](const Footprint& one) { return writes(one.action); });
  if (!outcome.output.empty() || !has_results) note_result_reaches_host();
  add_device_output(outcome.output, outcome.first_printf);
  if (outcome.fault != cudaSuccess) note_fault(outcome.fault);
}

// Call it while managed memory is still where the launch found it.
void account_for_host_memory(const Outcome& outcome) {
  for (const auto& [region, action, ranges, extents] : outcome.footprints) {
    if (!region->host_can_reach() || region->is_on_device) continue;
    std::size_t bytes = 0;
    for (const Range range : ranges) bytes += range.end - range.begin;
    if (!writes(action)) account_for_host_data({region->data, region->size}, bytes);
    if (writes(action) && region->space == Space::pinned) usage().bytes_seen += bytes;
  }
}

// A kernel's first touch of managed memory brings it from the host, page by page.
void add_page_faults(const Outcome& outcome, Estimate& estimate) {
  std::map<Region*, Range> touched;
  for (const Footprint& footprint : outcome.footprints) {
    if (footprint.region->space != Space::managed) continue;
    for (const SiteExtent& extent : *footprint.extents) {
      Range& range = touched.try_emplace(footprint.region, extent.range).first->second;
      range = {std::min(range.begin, extent.range.begin), std::max(range.end, extent.range.end)};
    }
  }
  // Sorted, since the order of the regions' addresses could change the sum's last digits.
  std::multiset<double> waits;
  for (const auto& [region, range] : touched) waits.insert(seconds_to_fault_in(*region, range));
  const double seconds = std::accumulate(waits.begin(), waits.end(), 0.0);
  if (seconds > 0) estimate.add_wait("page faults", seconds, "it waits for managed memory to come from the host");
}

Estimate run_one(const Launch& launch, const Work& work, const Clock& finished, std::vector<ChildLaunch>& children) {
  const Kernel& kernel = launch.kernel;
  const std::uint64_t blocks = launch.shape.block_count();
  Progress progress(work.name, blocks);
  Grid grid{work,
            kernel.code.get(),
            launch.shape,
            kernel.occupancy(launch.shape.block_size(), launch.shape.shared_bytes),
            kernel.static_shared_bytes,
            kernel.extern_shared_arrays,
            launch.arguments,
            launch.is_cooperative,
            state_of_device(launch.device),
            finished,
            earlier_work_failed(),
            [&](std::uint64_t ended) { return progress.check_in(ended); }};
  grid.observer = explain::observer_for(grid);
  grid.has_other_order = other_order.value() != 0 && !kernel.code->is_plain;  // only atomics can tell
  grid.most_steps = steps_allowed(blocks);
  const std::shared_ptr<const Outcome> outcome = run_or_repeat(grid);
  usage().library_launches += kernel.is_librarys ? 1 : 0;
  account_for_launch(blocks, outcome->steps);
  Estimate estimate = estimate_launch(outcome->readings, grid.occupancy, blocks, l2_of(launch.device));
  account_for_host_memory(*outcome);
  add_page_faults(*outcome, estimate);
  if (outcome->fault != cudaSuccess) estimate.bound_by = "it was cut short, so this is only the time up to then";
  explain::note_launch(grid, *outcome, estimate);
  tally_launch(kernel.code->name, blocks, outcome->counts, estimate);
  leave_traces(*outcome, work);
  children = outcome->children;
  return estimate;
}

// The grid, and then those that it has launched. They all count as the one piece of work.
Cost run(const Launch& launch, Work work, const Clock& finished) {
  work.name = launch.kernel.code->name.c_str();
  last_launch() = work;
  if (skip_kernels.value() != 0) return account_for_skipped_launch(launch.arguments), Cost();
  std::vector<ChildLaunch> children;
  const Estimate estimate = run_one(launch, work, finished, children);
  Cost cost{Engine::multiprocessors, estimate.seconds, estimate.exclusive_seconds};
  if (was_interrupted()) end_interrupted();
  if (children.empty()) return cost;
  Clock after = finished;
  after.add(work.track, work.time);
  // The children of different blocks run side by side.
  double longest = 0;
  for (const bool is_tail : {false, true}) {
    for (const ChildLaunch& child : children) {
      if (child.is_tail != is_tail || has_faulted()) continue;
      const Cost own = run({kernel_at(child.kernel), child.shape, child.arguments, false, launch.device},
                           {work.track, work.time, child.site}, after);
      longest = std::max(longest, own.seconds - own.exclusive_seconds);
      cost.exclusive_seconds += std::max(own.exclusive_seconds, gpu().graph_node_us * 1e-6);
    }
  }
  last_launch() = work;
  cost.seconds += longest + cost.exclusive_seconds - estimate.exclusive_seconds;
  return cost;
}

// CUDA 13 gives cudaErrorInvalidValue for a bad shape. Before, that was mostly cudaErrorInvalidConfiguration.
Refusal find_refusal(const Kernel& kernel, const Geometry& shape, const Stream& stream, LaunchStyle style) {
  if (std::string why = kernel.why_refused(shape); !why.empty()) return {cudaErrorInvalidValue, std::move(why)};
  // The registers are only an estimate, and so no reason to refuse.
  const unsigned room = gpu().multiprocessors *
                        occupancy_of(shape.block_size(), 1, kernel.static_shared_bytes + shape.shared_bytes).blocks();
  if (style == LaunchStyle::cooperative && shape.block_count() > room)
    return {cudaErrorCooperativeLaunchTooLarge, fmt::format("only {} such blocks can run at once", room)};
  if (stream.device != current_device())
    return {cudaErrorInvalidResourceHandle,
            fmt::format("its stream is of device {}, and the current device is {}", stream.device, current_device())};
  return {cudaSuccess};
}

std::string in_words(const Geometry& shape) {
  return fmt::format("a grid of ({},{},{}) and blocks of ({},{},{})", shape.grid.x, shape.grid.y, shape.grid.z,
                     shape.block.x, shape.block.y, shape.block.z);
}

// The block is too large, and the grid has a size that is usual for a block.
bool looks_swapped(const Geometry& shape) {
  const Geometry swapped{shape.block, shape.grid, 0};
  return swapped.block_count() > limits::threads_per_block && shape.block_count() != 0 &&
         shape.block_count() <= limits::threads_per_block && shape.block_count() % lane_count == 0;
}

}  // namespace

Kernel& kernel_for(const void* stub) {
  try {
    Kernel* kernel = kernel_with_stub(stub);
    require(kernel != nullptr, cudaErrorInvalidDeviceFunction, "that is not a kernel");
    return *kernel;
  } catch (const ir::Unsupported& unsupported) {
    report(Kind::unsupported, host_site(),
           {fmt::format("The simulator does not support {}.", unsupported.what()), "run this program on a GPU."});
    end_program();
  }
}

void queue_launch(const Work& call, const void* stub, const Geometry& shape, void** arguments, cudaStream_t stream,
                  LaunchStyle style) {
  const Kernel& kernel = kernel_for(stub);
  const std::string& name = kernel.code->name;
  if (kernel.static_shared_bytes > limits::shared_bytes_per_block) {
    reject(Kind::not_cuda, call,
           {fmt::format("Kernel {} has {} bytes of static shared memory, and may have {}.", name,
                        kernel.static_shared_bytes, limits::shared_bytes_per_block),
            "use smaller tiles."});
  }
  if (are_clues_wanted() && !kernel.is_librarys) {
    report(Kind::launch_shape, call.site, nullptr,
           [&] { return Explanation{fmt::format("Kernel {} is launched with {}.", name, in_words(shape)), ""}; });
  }
  Stream& queued_in = stream_of(stream, call);
  if (const Refusal refusal = find_refusal(kernel, shape, queued_in, style); refusal.error != cudaSuccess) {
    const std::string story = fmt::format(
        "Kernel {} did not run with {}: {}. The error is {}.{}", name, in_words(shape), refusal.why,
        cudaGetErrorName(refusal.error),
        looks_swapped(shape) ? "\nAre the two swapped? The number of blocks comes first, as in <<<blocks, threads>>>."
                             : "");
    style == LaunchStyle::chevrons ? note_failed_launch(call.site, story)
                                   : report(Kind::refused, call.site, {story, ""});
    throw Refusal{refusal.error};
  }
  if (shape.block_count() > UINT32_MAX / shape.block_size())
    reject(Kind::unsupported, call, {"This launch has more than 2^32 threads.", "try it on a smaller problem."},
           cudaErrorNotSupported);
  Launch launch{kernel, shape, {}, style == LaunchStyle::cooperative, queued_in.device};
  for (const ArgumentPiece& parameter : kernel.parameters) {
    launch.arguments.resize(parameter.offset + parameter.bytes);
    std::memcpy(launch.arguments.data() + parameter.offset, *arguments++, parameter.bytes);
  }
  queue(queued_in, call, [launch](const Work& work, const Clock& finished) { return run(launch, work, finished); });
  if (queued_in.capture) queued_in.after[0]->launch = describe_for_node(stub, launch);
}

}  // namespace gpulab::sim

using namespace gpulab::sim;

// What Clang makes of <<<...>>>, and of a file's kernels and variables. A lesson's program also holds the real
// functions of these names, so the linker renames the calls (--wrap).
extern "C" {

unsigned __wrap___cudaPushCallConfiguration(dim3 blocks, dim3 threads, size_t shared_bytes, cudaStream_t stream) {
  const auto lock = lock_runtime();
  configurations.at(configuration_count++) = {{blocks, threads, shared_bytes}, stream, host_site()};
  return 0;
}

unsigned __wrap___cudaPopCallConfiguration(dim3* blocks, dim3* threads, size_t* shared_bytes, cudaStream_t* stream) {
  if (configuration_count == 0) {
    report(Kind::not_cuda, host_site(),
           {"A kernel is called like a function.", "launch it with <<<blocks, threads>>>."});
    end_program();
  }
  const Configuration& asked = configurations.at(--configuration_count);
  *blocks = asked.shape.grid, *threads = asked.shape.block, *shared_bytes = asked.shape.shared_bytes,
  *stream = asked.stream;
  chevrons_site = asked.site;
  return 0;
}

cudaError_t __wrap_cudaLaunchKernel(const void* kernel, dim3 blocks, dim3 threads, void** arguments,
                                    size_t shared_bytes, cudaStream_t stream) {
  return api_call(
      [&](const Work& call) {
        queue_launch(call, kernel, {blocks, threads, shared_bytes}, arguments, stream, LaunchStyle::chevrons);
      },
      "The launch", chevrons_site);
}

struct EmbeddedCode {
  int magic;
  int version;
  const char* text;
};

// Each file registers twice: see registration.hpp.
ir::Module* __wrap___cudaRegisterFatBinary(const EmbeddedCode* code) {
  note_translated_code(code);
  ir::Module*& module = forever<std::map<const EmbeddedCode*, ir::Module*>>()[code];
  return module != nullptr ? module : module = add_module(code->text);
}

void __wrap___cudaRegisterFunction(ir::Module* module, const void* stub, const char* name) {
  register_kernel(*module, stub, name);
}
void __wrap___cudaRegisterVar(ir::Module* module, void* stand_in, const char* name) {
  register_variable(*module, stand_in, name);
}
void __wrap___cudaRegisterFatBinaryEnd() {}
void __wrap___cudaUnregisterFatBinary() {}
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 blocks, dim3 threads, void** arguments, size_t shared_bytes,
                             cudaStream_t stream) {
  return api_call([&](const Work& call) {
    queue_launch(call, kernel, {blocks, threads, shared_bytes}, arguments, stream, LaunchStyle::call);
  });
}

cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 blocks, dim3 threads, void** arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
  return api_call([&](const Work& call) {
    queue_launch(call, kernel, {blocks, threads, shared_bytes}, arguments, stream, LaunchStyle::cooperative);
  });
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  return api_call([&](const Work&) {
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize) return;
    if (value < 0 ||
        static_cast<std::size_t>(value) + kernel_for(kernel).static_shared_bytes > gpu().most_shared_bytes) {
      throw Refusal{cudaErrorInvalidValue,
                    fmt::format("a block can have at most {} KiB of shared memory, static and dynamic together",
                                gpu().most_shared_bytes / 1024)};
    }
    kernel_for(kernel).shared_bytes_asked_for = static_cast<std::size_t>(value);
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return api_call([&](const Work& call) {
    const Kernel& known = kernel_for(kernel);
    *attributes = {known.static_shared_bytes,
                   0,
                   known.code->listing->local_bytes,
                   static_cast<int>(known.max_threads),
                   static_cast<int>(known.registers()),
                   static_cast<int>(known.architecture),
                   static_cast<int>(known.architecture),
                   static_cast<int>(known.dynamic_shared_bytes_allowed()),
                   0,
                   -1};
    // Thrust and CUB ask this of their own kernels, to learn which GPU they were compiled for.
    if (!known.is_librarys)
      report(Kind::guessed, call.site,
             {"A kernel's registers are known only to nvcc. cudaFuncGetAttributes gives an estimate.", ""});
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int block_size,
                                                          size_t shared_bytes) {
  return api_call([&](const Work&) {
    *blocks = static_cast<int>(kernel_for(kernel).resident_blocks(static_cast<unsigned>(block_size), shared_bytes));
  });
}

cudaError_t cudaOccupancyMaxPotentialBlockSize(int* least_blocks, int* block_size, const void* kernel,
                                               size_t shared_bytes, int block_size_limit) {
  return api_call([&](const Work&) {
    const Kernel& known = kernel_for(kernel);
    const auto largest = static_cast<int>(known.max_threads);
    int most_threads = *least_blocks = *block_size = 0;
    for (int size = block_size_limit > 0 ? std::min(block_size_limit, largest) : largest; size > 0;
         size = (size - 1) / 32 * 32) {
      const auto blocks = static_cast<int>(known.resident_blocks(static_cast<unsigned>(size), shared_bytes));
      if (blocks * size <= most_threads) continue;
      most_threads = blocks * size;
      *least_blocks = blocks * static_cast<int>(gpu().multiprocessors);
      *block_size = size;
    }
  });
}
