// Step 5: prove cheaply that most points stay, and assign and sum only the rest.
//
// Step 4 is limited by its instructions: it finds each point's nearest centroid from nothing. But the old label is
// nearly always right, and to confirm it is cheaper: count the centroids whose score (scores.hpp) comes within the
// margin of its own. If that is one, the point stays. The others go into a queue, so that full warps can assign them
// exactly.
//
// The totals last from one iteration to the next. A point that moves is taken out of one and put into another, which
// fixed point does exactly. Until the end a label is one byte.
//
// Still slow because: even the count takes longer than reading the point. And it is for few dimensions. See step 6.
#include "device_loop.cuh"
#include "lane_sums.cuh"
#include "point.cuh"

namespace kmeans::cuda {
namespace {

using Label = std::uint8_t;
constexpr unsigned most_clusters = 256;
constexpr unsigned own = 8;  // points that a thread holds at a time
constexpr unsigned tile = threads * own;

// A centroid, measured from the first point.
template <unsigned dims>
struct alignas(dims == 1   ? 8
               : dims == 4 ? 4
                           : 16) Rival {
  __device__ float score(const Point<dims>& centred) const {
    float sum = half_norm;
    for (unsigned d = 0; d < dims; ++d) sum = fmaf(-centred[d], coordinates[d], sum);
    return sum;
  }

  float coordinates[dims];
  float half_norm;
};

// For a whole block. Returns a margin that holds for every point.
template <unsigned dims>
__device__ float load_rivals(Shape shape, const float* centroids, const Point<dims>& centre, const float* reach,
                             Rival<dims>* rivals) {
  if (threadIdx.x < shape.k) {
    Rival<dims> rival{};
    for (unsigned d = 0; d < dims; ++d) {
      rival.coordinates[d] = centroids[threadIdx.x * dims + d] - centre[d];
      rival.half_norm += rival.coordinates[d] * rival.coordinates[d] / 2;
    }
    rivals[threadIdx.x] = rival;
  }
  __syncthreads();  // every thread needs every centroid

  float squared = 0;
  for (unsigned d = 0; d < dims; ++d) squared += reach[d] * reach[d];
  const Lengths longest{sqrtf(squared)};  // of the points, and so of their means too
  return margin(longest, longest, sum_error(dims, float_term_error));
}

// Bit p is set if this thread's point p might move. `points` and `labels` begin at its first, and `left` remain.
template <unsigned dims>
__device__ unsigned find_doubts(Shape shape, const Point<dims>* points, const Label* labels, unsigned left,
                                const Point<dims>& centre, const Rival<dims>* rivals, float margin) {
  Point<dims> centred[own];
  Label old[own];
  for (unsigned p = 0; p < own; ++p) {
    centred[p] = p * threads < left ? points[std::size_t{p} * threads] : centre;
    old[p] = p * threads < left ? labels[std::size_t{p} * threads] : 0;
  }
  float bars[own];
  for (unsigned p = 0; p < own; ++p) {
    for (unsigned d = 0; d < dims; ++d) centred[p].coordinates[d] -= centre[d];
    bars[p] = rivals[old[p]].score(centred[p]) + margin;
  }
  unsigned below[own] = {};
#pragma unroll 4
  for (unsigned cluster = 0; cluster < shape.k; ++cluster) {
    const Rival<dims> rival = rivals[cluster];
    // Adding the sign bit takes one instruction, where a comparison would take two.
    for (unsigned p = 0; p < own; ++p) below[p] += __float_as_uint(rival.score(centred[p]) - bars[p]) >> 31;
  }
  unsigned doubts = 0;
  for (unsigned p = 0; p < own; ++p) doubts |= below[p] != 1 ? 1U << p : 0;
  return doubts;
}

// Assigns one point exactly, and returns whether it moved.
template <unsigned dims>
__device__ bool settle(Shape shape, const Point<dims>& point, const float* centroids, Label& label, bool is_first,
                       const LaneSums<dims>& sums) {
  const Point<dims> points[] = {point};
  std::uint32_t nearest[1];
  const std::uint32_t old = is_first ? most_clusters : label;
  find_nearest(shape, points, centroids, nearest);
  if (nearest[0] == old) return false;
  if (!is_first) sums.add(old, point, -1);
  sums.add(nearest[0], point);
  label = static_cast<Label>(nearest[0]);
  return true;
}

template <unsigned dims>
__global__ void __launch_bounds__(threads) cluster(Shape shape, const float* rows, const float* centroids,
                                                   Label* labels, Totals totals, unsigned copies, Progress* progress) {
  extern __shared__ unsigned lane_words[];
  __shared__ Rival<dims> rivals[most_clusters];
  __shared__ std::uint16_t queue[tile];
  __shared__ unsigned ever_queued;
  if (progress->iterations > 0) return;
  const bool is_first = progress->updates == 0;
  const auto* points = reinterpret_cast<const Point<dims>*>(rows);
  const Point<dims> centre = points[0];
  if (threadIdx.x == 0) ever_queued = 0;
  const float lead = load_rivals(shape, centroids, centre, totals.reach, rivals);
  const LaneSums<dims> sums(shape, totals, copies, lane_words);

  bool has_changed = false;
  unsigned settled = 0;
  for (unsigned first = blockIdx.x * tile; first < shape.n; first += gridDim.x * tile) {
    const unsigned i = first + threadIdx.x;
    unsigned doubts = 0;
    if (i < shape.n) {
      doubts =
          is_first ? (1U << own) - 1 : find_doubts(shape, points + i, labels + i, shape.n - i, centre, rivals, lead);
    }
    unsigned place = doubts != 0 ? atomicAdd(&ever_queued, __popc(doubts)) - settled : 0;
    for (; doubts != 0; doubts &= doubts - 1) {
      queue[place++] = static_cast<std::uint16_t>((__ffs(static_cast<int>(doubts)) - 1) * threads + threadIdx.x);
    }
    __syncthreads();  // the queue is full
    const unsigned queued = ever_queued - settled;
    for (place = threadIdx.x; place < queued; place += threads) {
      const unsigned doubt = first + queue[place];
      if (doubt < shape.n) has_changed |= settle(shape, points[doubt], centroids, labels[doubt], is_first, sums);
    }
    settled += queued;
    __syncthreads();  // and empty again
  }
  sums.finish();
  report_assignment(progress, __syncthreads_or(has_changed) != 0);
}

__global__ void new_centroid(Shape shape, Stopping stopping, Totals totals, float* centroids, Progress* progress) {
  if (!begin_update(progress, stopping)) return;
  if (thread_index() < shape.centroid_values()) totals.move_centroid(shape, thread_index(), centroids);
}

__global__ void widen_labels(std::uint32_t n, const Label* __restrict__ narrow, std::uint32_t* wide) {
#pragma unroll
  for (unsigned p = 0; p < own; ++p) {
    const unsigned i = blockIdx.x * tile + p * threads + threadIdx.x;
    if (i < n) wide[i] = narrow[i];
  }
}

}  // namespace

Plan movers(const Job& job, Workspace& gpu) {
  const Shape shape = job.shape;
  if (shape.dims > most_known_dims || shape.k > most_clusters) {
    throw gpulab::Skip("it is for up to 4 dimensions and 256 clusters");
  }
  const Totals totals(job, gpu);
  const DeviceLoop loop(gpu);
  auto* labels = gpu.scratch<Label>(shape.n);
  const LaneRoom room(shape, gpu.properties().sharedMemPerBlock);
  const auto kernel = for_dims(shape.dims, []<unsigned dims>() { return cluster<std::max(dims, 1U)>; });
  const unsigned tiles = gpu.blocks_for(shape.n, tile);
  const unsigned point_blocks = lasting_blocks(kernel, room, tiles, gpu);
  const unsigned value_blocks = gpu.blocks_for(shape.centroid_values(), threads);

  const auto iterate = [=](cudaStream_t stream) {
    kernel<<<point_blocks, threads, room.bytes, stream>>>(shape, job.points, job.centroids, labels, totals, room.copies,
                                                          loop.progress);
    new_centroid<<<value_blocks, threads, 0, stream>>>(shape, job.stopping, totals, job.centroids, loop.progress);
  };
  const auto finish = [=](cudaStream_t stream) {
    widen_labels<<<tiles, threads, 0, stream>>>(shape.n, labels, job.labels);
  };
  return loop.chain(job, gpu, totals, [](cudaStream_t) {}, iterate, finish);
}

}  // namespace kmeans::cuda
