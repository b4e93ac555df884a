// What the user asked for, beyond the graph and the source.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace bfs {

enum class PartitionMethod : std::uint8_t { random, block };

inline constexpr double default_alpha = 20;
inline constexpr double default_beta = 200;

struct Settings {
  std::string dataset;
  double load_ms = 0;
  std::optional<std::size_t> random_samples;  // with --source random: how many, each from a source of its own
  bool wants_parents = false;
  bool shows_levels = false;
  double alpha = default_alpha;
  bool has_given_alpha = false;  // auto then keeps to it, and else knows better on some levels
  double beta = default_beta;
  std::vector<unsigned> devices;  // one for each part; empty for one part, on the harness's device
  PartitionMethod partition_method = PartitionMethod::random;
  std::uint64_t partition_seed = 1;
};

}  // namespace bfs
