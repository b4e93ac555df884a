// The sizes of the rerank of groups.hpp, which gives each query a block of threads, and of the rounds that it works in.
#pragma once

#include "expert/groups.hpp"

namespace knn {

// What the plans need to know of a device.
struct Machine {
  std::size_t resident_threads;
  std::uint32_t largest_block;
  std::uint32_t most_shared_keys;  // a list that needs more of these 8-byte places is kept in global memory
};

struct RerankShape {
  RerankShape(const Search& search, const Groups& groups, const Machine& machine) {
    // The buckets' minima stand for all the estimates. With three or more a neighbour, few hold two of the k least.
    const std::uint32_t wanted_buckets = std::min(std::bit_ceil(3 * search.k), std::bit_ceil(groups.count));
    // One warp is enough, unless the list is long, or the queries are too few to fill the device.
    const std::size_t work = std::max<std::size_t>(groups.count / 16, std::size_t{search.k} * groups.run_size);
    const std::size_t to_fill = std::min(machine.resident_threads / search.query_count(), std::bit_ceil(work));
    threads = std::bit_floor(static_cast<std::uint32_t>(std::min<std::size_t>(
        std::max<std::size_t>({32, to_fill, std::min(wanted_buckets / 4, 256U)}), machine.largest_block)));
    buckets = std::max(wanted_buckets, std::min(threads, 64U));
    capacity = std::max(buckets, std::bit_ceil(search.k + threads));
    is_list_shared = capacity <= machine.most_shared_keys;
  }

  constexpr std::size_t global_keys_a_query() const { return is_list_shared ? 0 : capacity; }

  // The groups that can wait to be scored.
  static constexpr std::uint32_t queue_length = 256;

  std::uint32_t threads;
  std::uint32_t buckets;
  std::uint32_t capacity;  // of the list
  bool is_list_shared;
};

// The queries go through in equal rounds, so that their estimates and lists take at most `most_bytes` and half of
// the memory that is spare, or else those of one block.
struct RoundSize {
  RoundSize(const Layout& layout, const RerankShape& shape, std::size_t most_bytes, std::size_t spare_bytes) {
    const std::size_t bytes = std::min(most_bytes, spare_bytes / 2);
    const std::size_t block_estimates =
        std::size_t{layout.tiling.block_queries} * layout.groups.count * layout.groups.arrays();
    const std::size_t block_keys = layout.tiling.block_queries * shape.global_keys_a_query();
    const std::size_t most_blocks = std::max<std::size_t>(1, bytes / (4 * block_estimates + 8 * block_keys));
    blocks = static_cast<std::uint32_t>(
        gpulab::divide_up(layout.all_blocks, gpulab::divide_up(layout.all_blocks, most_blocks)));
    estimates = blocks * block_estimates;
    keys = blocks * block_keys;
  }

  static constexpr std::size_t usual_bytes = std::size_t{256} << 20;

  std::uint32_t blocks;
  std::size_t estimates;
  std::size_t keys;
};

}  // namespace knn
