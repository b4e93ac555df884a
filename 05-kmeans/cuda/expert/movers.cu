// Expert step `movers`: prove cheaply that most points stay, and assign and sum only the rest. Read drift.hpp now, for
// the plan and its three tests.
//
// The points that fail a test go into a queue in shared memory, so that full warps can put them through the next. The
// totals last from one iteration to the next. A point that moves is taken out of one and put into another, which fixed
// point does exactly.
//
// Still slow because: in the first iterations the centroids take long steps, and most labels expire. A point whose
// label has expired then meets every centroid, however far away. See cells.cu.
#include "drift.cuh"
#include "lane_sums.cuh"

namespace kmeans::cuda {
namespace {

constexpr unsigned own = 4;        // points that a thread holds at a time, and for which it loads each centroid once
constexpr unsigned own_words = 8;  // labels that it looks at together

struct alignas(16) Words {
  std::uint32_t of[own_words];
};

struct TwoLeast {
  __device__ void offer(float value) {
    second = fminf(second, fmaxf(least, value));
    least = fminf(least, value);
  }

  float least = infinity;
  float second = infinity;
};

// It holds places within a round.
struct Queue {
  // This thread's share of the entries from `first` on. Past the end, it repeats the last.
  __device__ void take(unsigned first, unsigned (&taken)[own]) const {
    for (unsigned p = 0; p < own; ++p) taken[p] = places[min(first + p * warp_size + lane(), count - 1)];
  }
  __device__ bool has(unsigned first, unsigned p) const { return first + p * warp_size + lane() < count; }

  std::uint16_t places[round_size];
  unsigned count;
};

// A warp takes neighbouring entries, so that a short queue keeps only a few warps busy.
__device__ unsigned first_of_warp() { return (threadIdx.x - lane()) * own; }

// The points that a block is working on.
struct Round {
  const float* points;
  std::uint32_t* words;
  unsigned count;
};

// Test 1.
template <unsigned width>
__device__ void find_expired(Round round, const Drift<width>& drift, Queue& expired) {
#pragma unroll
  for (unsigned turn = 0; turn < round_size / (threads * own_words); ++turn) {
    const unsigned first = (turn * threads + threadIdx.x) * own_words;
    if (first >= round.count) break;
    unsigned found = 0;
    if (first + own_words <= round.count) {
      const Words words = *reinterpret_cast<const Words*>(round.words + first);
      for (unsigned p = 0; p < own_words; ++p) found |= drift.has_expired(words.of[p]) ? 1U << p : 0;
    } else {
      found = (1U << (round.count - first)) - 1;  // the last few of all are simply taken as expired
    }
    unsigned entry = found != 0 ? atomicAdd(&expired.count, __popc(found)) : 0;
    for (unsigned p = 0; p < own_words; ++p) {
      if ((found >> p & 1) != 0) expired.places[entry++] = static_cast<std::uint16_t>(first + p);
    }
  }
}

// A lower bound on a point's gap. If its own centroid has not the least score, that is not above zero. Half a squared
// distance is a score plus half the point's squared length.
template <unsigned width>
__device__ float gap_by_scores(const Point<width>& centred, const Scorer<width>& own_scorer, float second_score) {
  const ErrorBound bound(width);
  const float squared = squared_distance(centred, Point<width>{});
  const float point_slack = 2 * bound.point_slack(squared);  // once for the score, and once for the length
  const float centroid_slack = 2 * bound.centroid_slack(2 * fabsf(own_scorer.half_norm));
  const float nearest = at_most(own_scorer.score(centred) + squared / 2 + point_slack + centroid_slack);
  return 1.414F * (at_least(second_score + squared / 2 - point_slack) - nearest);
}

// Test 2.
template <unsigned width>
__device__ void renew_labels(Shape shape, Round round, const float* first_point, const Drift<width>& drift,
                             const Queue& expired, Queue& doubts) {
  for (unsigned first = first_of_warp(); first < expired.count; first += threads * own) {
    unsigned places[own];
    expired.take(first, places);
    Point<width> centred[own];
    std::uint32_t labels[own];
    for (unsigned p = 0; p < own; ++p) {
      centred[p] = Point<width>::load(shape, round.points, places[p]);
      labels[p] = expired.has(first, p) ? drift.label_in(round.words[places[p]]) : 0;
    }
    const auto centre = Point<width>::load(shape, first_point, 0);
    for (Point<width>& point : centred) {
      for (unsigned d = 0; d < width; ++d) point.coordinates[d] -= centre[d];
    }
    TwoLeast scores[own];
#pragma unroll 4
    for (std::uint32_t cluster = 0; cluster < shape.k; ++cluster) {
      const Scorer<width> scorer = drift.scorers[cluster];
      for (unsigned p = 0; p < own; ++p) scores[p].offer(scorer.score(centred[p]));
    }
#pragma unroll
    for (unsigned p = 0; p < own; ++p) {
      const Scorer<width> scorer = drift.scorers[labels[p]];
      const float gap = gap_by_scores(centred[p], scorer, scores[p].second);
      if (!expired.has(first, p)) continue;
      if (gap > 0) {
        round.words[places[p]] = drift.word_for(labels[p], gap);
      } else {
        doubts.places[atomicAdd(&doubts.count, 1U)] = static_cast<std::uint16_t>(places[p]);
      }
    }
  }
}

// Test 3. Returns whether this thread changed any label.
template <unsigned width>
__device__ bool settle_doubts(Shape shape, Round round, const float* centroids, const Drift<width>& drift,
                              const Queue& doubts, bool is_first, const LaneSums<width>& sums) {
  bool has_changed = false;
  for (unsigned first = first_of_warp(); first < doubts.count; first += threads * own) {
    unsigned places[own];
    doubts.take(first, places);
    Point<width> points[own];
    std::uint32_t old[own];
    for (unsigned p = 0; p < own; ++p) {
      points[p] = Point<width>::load(shape, round.points, places[p]);
      old[p] = doubts.has(first, p) && !is_first ? drift.label_in(round.words[places[p]]) : no_cluster;
    }
    TwoLeast squares[own];
    std::uint32_t labels[own] = {};
#pragma unroll 2
    for (std::uint32_t cluster = 0; cluster < shape.k; ++cluster) {
      const auto centroid = Point<width>::load(shape, centroids, cluster);
      for (unsigned p = 0; p < own; ++p) {
        const float squared = squared_distance(points[p], centroid);
        labels[p] = squared < squares[p].least ? cluster : labels[p];
        squares[p].offer(squared);
      }
    }
#pragma unroll
    for (unsigned p = 0; p < own; ++p) {
      if (!doubts.has(first, p)) continue;
      round.words[places[p]] = drift.word_for(labels[p], at_least(squares[p].second) - at_most(squares[p].least));
      if (labels[p] == old[p]) continue;
      if (!is_first) sums.add(old[p], points[p], -1);
      sums.add(labels[p], points[p]);
      has_changed = true;
    }
  }
  return has_changed;
}

// A block takes a stretch of the points, round by round. The first iteration has no labels yet, so all are in doubt.
template <unsigned width>
__global__ void __launch_bounds__(threads, width <= 4   ? 4
                                           : width <= 8 ? 3
                                                        : 2)
    cluster(Shape shape, const float* __restrict__ points, const float* __restrict__ centroids, std::uint32_t* words,
            Drift<width> drift, Totals totals, unsigned copies, unsigned stretch, Progress* progress) {
  __shared__ Queue expired;
  __shared__ Queue doubts;
  if (progress->iterations > 0) return;
  const bool is_first = progress->updates == 0;
  for (unsigned place = threadIdx.x; is_first && place < min(stretch, round_size); place += threads) {
    doubts.places[place] = static_cast<std::uint16_t>(place);
  }
  if (threadIdx.x == 0) expired.count = 0;
  const LaneSums<width> sums(shape, totals, copies);  // has a barrier

  bool has_changed = false;
  const unsigned end = min((blockIdx.x + 1) * stretch, shape.n);
  for (unsigned first = blockIdx.x * stretch; first < end; first += round_size) {
    const Round round{points + std::size_t{first} * shape.dims, words + first, min(end - first, round_size)};
    if (threadIdx.x == 0) doubts.count = is_first ? round.count : 0;
    if (!is_first) find_expired(round, drift, expired);
    __syncthreads();  // the first queue is complete
    renew_labels(shape, round, points, drift, expired, doubts);
    __syncthreads();  // and the second
    if (threadIdx.x == 0) expired.count = 0;
    has_changed |= settle_doubts(shape, round, centroids, drift, doubts, is_first, sums);
    __syncthreads();  // both may be filled again
  }
  sums.finish();
  report_assignment(progress, has_changed);
}

__global__ void drop_expiries(std::uint32_t n, std::uint32_t mask, std::uint32_t* words) {
  const unsigned first = blockIdx.x * threads * own_words + threadIdx.x;
  std::uint32_t loaded[own_words];
  for (unsigned p = 0; p < own_words; ++p) loaded[p] = first + p * threads < n ? words[first + p * threads] : 0;
  for (unsigned p = 0; p < own_words; ++p) {
    if (first + p * threads < n) words[first + p * threads] = loaded[p] & mask;
  }
}

template <unsigned width>
Plan plan_movers(const Job& job, Workspace& gpu) {
  const Shape shape = job.shape;
  const DeviceLoop loop(job, gpu);
  const Drift<width> drift(shape, gpu);
  const LaneRoom room(shape, gpu.properties().sharedMemPerBlock - 2 * sizeof(Queue));
  const unsigned most_blocks = lasting_blocks(cluster<width>, room, gpu.blocks_for(shape.n, 2 * threads), gpu);
  const unsigned stretch = gpu.blocks_for(shape.n, most_blocks * own * warp_size) * own * warp_size;
  const unsigned blocks = gpu.blocks_for(shape.n, stretch);
  const unsigned word_blocks = gpu.blocks_for(shape.n, threads * own_words);

  const auto prepare = [&](cudaStream_t stream) { zero(drift.of_cluster, shape.k, stream); };
  const auto iterate = [&](cudaStream_t stream) {
    cluster<<<blocks, threads, room.bytes, stream>>>(shape, job.points, job.centroids, job.labels, drift, loop.totals,
                                                     room.copies, stretch, loop.progress);
    move_and_drift<<<1, threads, 0, stream>>>(shape, job.stopping, loop.totals, job.points, job.centroids, drift,
                                              loop.progress);
  };
  const auto finish = [=](cudaStream_t stream) {
    drop_expiries<<<word_blocks, threads, 0, stream>>>(shape.n, drift.mask, job.labels);
  };
  return loop.chain(job, prepare, iterate, finish);
}

}  // namespace

Plan movers(const Job& job, Workspace& gpu) {
  require_width(job.shape);
  gpu.avoid_most_work();
  return for_width(job.shape.dims, [&]<unsigned width>() { return plan_movers<width>(job, gpu); });
}

}  // namespace kmeans::cuda
