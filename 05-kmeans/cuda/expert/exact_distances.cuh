// Two ways for a block to find the nearest centroids of a batch of points in doubt, one for each thread.
#pragma once

#include "product.cuh"
#include "totals.cuh"

namespace kmeans::cuda {

// A squared distance's bits above its centroid's number. So the least is the nearest, and a tie goes to the lowest.
using Rank = unsigned long long;
inline constexpr Rank no_rank = ~Rank{0};

inline __device__ Rank rank_of(float squared, std::uint32_t cluster) {
  return Rank{__float_as_uint(squared)} << 32 | cluster;
}

inline __device__ float add_squared_gaps(float sum, float4 a, float4 b) {
  sum = fmaf(a.x - b.x, a.x - b.x, sum);
  sum = fmaf(a.y - b.y, a.y - b.y, sum);
  sum = fmaf(a.z - b.z, a.z - b.z, sum);
  return fmaf(a.w - b.w, a.w - b.w, sum);
}

struct Rows {
  __device__ const float* point(std::size_t i) const { return points + i * shape.dims; }
  __device__ const float* centroid(std::uint32_t cluster) const {
    return centroids + std::size_t{min(cluster, shape.k - 1)} * shape.dims;
  }

  Shape shape;
  const float* points;
  const float* centroids;
};

// The first way, for few candidates. The pairs of a point and a candidate are numbered, and dealt out to teams of
// lanes. So a point with many candidates keeps the whole block busy, and not one team for a long time.
class Pairs {
 public:
  // For a whole block. `candidates` is null for a thread that has no point. A team is a power of two of lanes.
  __device__ std::uint32_t nearest(const Rows& rows, std::uint32_t point, const AllCandidates* candidates,
                                   unsigned team) {
    const AllCandidates own = candidates != nullptr ? candidates[point] : AllCandidates{};
    unsigned own_count = 0;
    for (const Candidates& some : own.of) own_count += some.count();
    candidates_[threadIdx.x] = own;
    points_[threadIdx.x] = point;
    ranks_[threadIdx.x] = no_rank;
    number_pairs(own_count);
    const unsigned count = ends_[threads - 1];
    for (unsigned first = (threadIdx.x - lane()) / team; first < count; first += threads / team) {
      const unsigned pair = min(first + lane() / team, count - 1);  // a spare team repeats the last
      const unsigned owner = owner_of(pair);
      const std::uint32_t cluster = candidate_of(owner, pair - (owner > 0 ? ends_[owner - 1] : 0));
      const float squared = squared_distance(rows.point(points_[owner]), rows.centroid(cluster), rows.shape.dims, team);
      const Rank least = least_of_run(cluster < rows.shape.k ? rank_of(squared, cluster) : no_rank, owner, team);
      const bool starts_run = __shfl_up_sync(all_lanes, owner, 1) != owner || lane() == 0;
      if (starts_run) atomicMin(&ranks_[owner], least);
    }
    __syncthreads();  // every pair has been ranked
    return static_cast<std::uint32_t>(ranks_[threadIdx.x]);
  }

  // As few lanes as read a row in one go, but no more than eight unless the pairs are too few to keep all teams busy.
  static __device__ unsigned team_for(std::uint32_t dims, unsigned pairs) {
    unsigned team = 2;
    while (team < warp_size && team * 4 * at_once < dims && (team < 8 || pairs * 2 * team <= threads)) team *= 2;
    return team;
  }

 private:
  static constexpr unsigned at_once = 4;  // waiting for the loads is most of the time, so several are asked for first

  // A prefix sum.
  __device__ void number_pairs(unsigned count) {
    for (unsigned step = 1; step < warp_size; step *= 2) {
      const unsigned before = __shfl_up_sync(all_lanes, count, step);
      if (lane() >= step) count += before;
    }
    if (lane() == warp_size - 1) of_warps_[threadIdx.x / warp_size] = count;
    __syncthreads();  // every warp has given its count
    for (unsigned warp = 0; warp < threadIdx.x / warp_size; ++warp) count += of_warps_[warp];
    ends_[threadIdx.x] = count;
    __syncthreads();  // all that the teams read is there
  }

  // For a whole warp: the least of this team and the following ones with the same owner. An atomicMin of 64 bits in
  // shared memory must try again for each rival, so only the first of them makes one.
  static __device__ Rank least_of_run(Rank rank, unsigned owner, unsigned team) {
    for (unsigned step = team; step < warp_size; step *= 2) {
      const Rank later = __shfl_down_sync(all_lanes, rank, step);
      if (__shfl_down_sync(all_lanes, owner, step) == owner) rank = min(rank, later);
    }
    return rank;
  }

  __device__ unsigned owner_of(unsigned pair) const {
    unsigned owner = 0;
    for (unsigned step = threads / 2; step > 0; step /= 2) owner += ends_[owner + step - 1] <= pair ? step : 0;
    return owner;
  }

  __device__ std::uint32_t candidate_of(unsigned owner, unsigned number) const {
    unsigned sharer = 0;
    while (number >= candidates_[owner].of[sharer].count()) number -= candidates_[owner].of[sharer++].count();
    const Candidates some = candidates_[owner].of[sharer];
    unsigned columns = some.columns;
    for (; number >= some.chunk_count; number -= some.chunk_count) columns &= columns - 1;
    const unsigned chunk = some.chunk_count > 2 ? number : (number == 0 ? some.first_chunk : some.second_chunk);
    return chunk * chunk_size + place_in_chunk(sharer, __ffs(static_cast<int>(columns)) - 1);
  }

  // For a whole warp.
  static __device__ float squared_distance(const float* point, const float* centroid, std::uint32_t dims,
                                           unsigned team) {
    float squared = 0;
    for (std::uint32_t first = lane() % team * 4; first < dims; first += at_once * team * 4) {
      float4 own[at_once];
      float4 its[at_once];
      for (unsigned i = 0; i < at_once; ++i) {
        own[i] = load_four(point, first + i * team * 4, dims);
        its[i] = load_four(centroid, first + i * team * 4, dims);
      }
      for (unsigned i = 0; i < at_once; ++i) squared = add_squared_gaps(squared, own[i], its[i]);
    }
    for (auto flip = static_cast<int>(team / 2); flip > 0; flip /= 2)
      squared += __shfl_xor_sync(all_lanes, squared, flip);
    return squared;
  }

  AllCandidates candidates_[threads];
  Rank ranks_[threads];
  std::uint32_t points_[threads];
  unsigned ends_[threads];  // of each thread's pairs
  unsigned of_warps_[threads / warp_size];
};

// The second way, for data that defeats the error bound, such as a few tight clusters far apart. It is the plain
// search, with a chunk of centroids at a time in shared memory. Each of their loads then serves the whole block.
class AllCentroids {
 public:
  // For a whole block.
  __device__ std::uint32_t nearest(const Rows& rows, std::uint32_t point) {
    const std::uint32_t dims = rows.shape.dims;
    Rank least = no_rank;
    for (std::uint32_t first_cluster = 0; first_cluster < rows.shape.k; first_cluster += chunk_size) {
      float squares[chunk_size] = {};
      for (std::uint32_t first = 0; first < dims; first += 4 * fours) {
        const float4 staged =
            load_four(rows.centroid(first_cluster + threadIdx.x / fours), first + threadIdx.x % fours * 4, dims);
        float4 next = load_four(rows.point(point), first, dims);
        __syncthreads();  // nobody still reads the tile before
        tile_[threadIdx.x / fours][threadIdx.x % fours] = staged;
        __syncthreads();  // this one is whole
#pragma unroll 1
        for (unsigned four = 0; four < fours && first + 4 * four < dims; ++four) {
          const float4 own = next;
          next = load_four(rows.point(point), first + 4 * four + 4, dims);
#pragma unroll
          for (unsigned c = 0; c < chunk_size; ++c) squares[c] = add_squared_gaps(squares[c], own, tile_[c][four]);
        }
      }
      // Past the end the last centroid is repeated, and loses the tie.
#pragma unroll
      for (unsigned c = 0; c < chunk_size; ++c) least = min(least, rank_of(squares[c], first_cluster + c));
    }
    return static_cast<std::uint32_t>(least);
  }

  // It takes about as long for a batch as the first way does for this many pairs. In that way a coordinate costs six
  // times as much, and finding a pair as much as 48 coordinates.
  static __device__ float worth_in_pairs(Shape shape) {
    const std::uint32_t slots = (shape.k + chunk_size - 1) / chunk_size * chunk_size;
    return static_cast<float>(threads * slots) * static_cast<float>(shape.dims + 4) /
           static_cast<float>(6 * (shape.dims + 48));
  }

 private:
  static constexpr unsigned fours = threads / chunk_size;

  float4 tile_[chunk_size][fours];
};

}  // namespace kmeans::cuda
