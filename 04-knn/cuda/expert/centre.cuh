// What the two quantised copies of expert/filter.hpp share: the centre of each chunk, and which thread copies which row.
//
// Centring matters because the error of |q|^2 + |p|^2 - 2 q.p grows with the lengths, and not with the distance.
#pragma once

#include "expert/filter.hpp"
#include "warp_list.cuh"
#include "wide_scores.cuh"

namespace knn::cuda {

inline __device__ const float* sample_point(const Task& task, std::uint32_t chunk, std::uint32_t sample) {
  const std::size_t points = task.search.chunk_points();
  return task.point(chunk * points + (2 * sample + 1) * points / (std::size_t{2} * frame_samples));
}

// The value that would have this place if they were sorted.
inline __device__ float sample_at_rank(const float (&samples)[frame_samples], unsigned rank) {
  float found = infinity;
#pragma unroll
  for (const float sample : samples) {
    unsigned at_most = 0;
#pragma unroll
    for (const float other : samples) at_most += other <= sample ? 1 : 0;
    if (at_most > rank) found = fminf(found, sample);
  }
  return found;
}

// Each coordinate's median, which an outlier cannot move far.
static __global__ void find_centres(Task task, std::uint32_t width, float* centres) {
  const std::size_t place = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const auto chunk = static_cast<std::uint32_t>(place / width);
  const auto d = static_cast<std::uint32_t>(place % width);
  if (chunk >= task.search.chunks) return;
  float samples[frame_samples];
#pragma unroll
  for (unsigned i = 0; i < frame_samples; ++i) samples[i] = d < task.search.dims ? sample_point(task, chunk, i)[d] : 0;
  centres[place] = sample_at_rank(samples, frame_samples / 2);
}

// A row of `width` for each chunk, with zeros past the points' own coordinates.
class Centres {
 public:
  Centres(const Task& task, std::uint32_t width, Workspace& gpu)
      : task_(task),
        width_(width),
        blocks_(gpu.blocks_for(std::size_t{width} * task.search.chunks, threads)),
        centres_(gpu.scratch<float>(std::size_t{width} * task.search.chunks)) {}

  void find() const { find_centres<<<blocks_, threads>>>(task_, width_, centres_); }
  const float* data() const { return centres_; }

 private:
  static constexpr unsigned threads = 64;

  Task task_;
  std::uint32_t width_;
  unsigned blocks_;
  float* centres_;
};

// Four lanes share a row, so a warp reads whole sectors of eight rows, and writes whole sectors of eight slots.
inline constexpr unsigned row_lanes = 4;
inline constexpr unsigned copying_threads = 128;

// The slots fill whole blocks, so no thread is spare.
inline unsigned copying_blocks(std::size_t slots) { return static_cast<unsigned>(slots * row_lanes / copying_threads); }

struct CopiedRow {
  std::size_t slot;
  std::uint32_t chunk;
  bool is_spare;
  const float* coordinates;  // of the chunk's first row, if the slot is spare
};

template <bool are_points>
__device__ CopiedRow row_to_copy(const Task& task, const Layout& layout) {
  const std::size_t slot = (std::size_t{blockIdx.x} * copying_threads + threadIdx.x) / row_lanes;
  const std::uint32_t chunk_slots = are_points ? layout.point_slots() : layout.query_slots();
  const std::uint32_t chunk_rows = are_points ? task.search.chunk_points() : task.search.chunk_queries();
  const std::uint32_t chunk = blockIdx.x / (chunk_slots / (copying_threads / row_lanes));
  const auto slot_in_chunk = static_cast<std::uint32_t>(slot - std::size_t{chunk} * chunk_slots);
  const std::uint32_t in_chunk = are_points ? layout.point_in(slot_in_chunk) : slot_in_chunk;
  const bool is_spare = in_chunk >= chunk_rows;
  const std::uint32_t row = chunk * chunk_rows + (is_spare ? 0 : in_chunk);
  return {slot, chunk, is_spare, are_points ? task.point(row) : task.query(row)};
}

inline __device__ float sum_over_row(float own) {
  for (int flip = row_lanes / 2; flip > 0; flip /= 2) own += __shfl_xor_sync(all_lanes, own, flip);
  return own;
}

}  // namespace knn::cuda
