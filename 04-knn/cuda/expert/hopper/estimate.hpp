// The product of ../tensor_cores.cu with the instructions that only Hopper GPUs have, such as the H100. Only nvcc
// builds it.
#pragma once

#include "cuda/expert/half_rows.hpp"

namespace knn::cuda::hopper {

inline constexpr std::uint32_t tile_queries = 64;  // of one warpgroup
inline constexpr std::uint32_t tile_points = 256;

// The copy lies just as wgmma wants it in shared memory, so any slabs of a tile are one stretch of bytes. Within a slab
// come 8 rows of the first octet, the same 8 rows of the second, and then the next 8 rows.
struct TileOrder {
  template <bool are_points>
  static constexpr std::size_t place(std::size_t slot, std::uint32_t octet, std::uint32_t slabs) {
    constexpr std::uint32_t rows = are_points ? tile_points : tile_queries;
    return (slot / rows * slabs + octet / 2) * rows * 2 + (slot % rows / 8 * 2 + octet % 2) * 8 + slot % 8;
  }
};

// How a block uses its shared memory. Tiles come through a ring of stages, a few slabs in each.
struct Ring {
  std::uint32_t consumers;
  std::uint32_t stages;
  std::uint32_t stage_slabs;
  std::uint32_t lead;  // the stages of a tile that one consumer starts before the next may begin
  bool holds_queries;  // if not, they come through the ring with each tile of points
};

class Launcher {
 public:
  Launcher(const Search& search, const cudaDeviceProp& gpu);

  const Layout& layout() const { return layout_; }
  void operator()(const HalfRows& queries, const HalfRows& points, const Round& round, const Estimates& estimates) const;

 private:
  Layout layout_;
  std::size_t shared_bytes_;
  Ring ring_;
  std::uint32_t multiprocessors_;
};

}  // namespace knn::cuda::hopper
