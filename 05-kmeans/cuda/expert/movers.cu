// Expert step `movers`: prove cheaply that most points stay, and assign and sum only the rest. Read drift.hpp now, for
// the plan and its three tests.
//
// The points whose labels have expired go into a queue in shared memory, so that full warps can score them. Those that
// move go into another. The totals last from one iteration to the next: a point that moves is taken out of one and put
// into another, which fixed point does exactly.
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

struct alignas(4) Labelled {
  std::uint16_t place;
  std::uint16_t old;  // no_cluster in the first iteration
};

// The points that a block is working on. A place is counted from the first of them.
struct Round {
  const float* points;
  std::uint32_t* words;
  unsigned count;
  bool has_labels;
};

struct TwoNearest {
  static __device__ TwoNearest none() { return {infinity, infinity, 0}; }
  __device__ void offer(float value, std::uint32_t cluster) {
    label = value < least ? cluster : label;
    second = fminf(second, fmaxf(least, value));
    least = fminf(least, value);
  }

  float least;
  float second;
  std::uint32_t label;
};

// A block's shared memory, apart from its sums.
template <unsigned width>
struct Room {
  // A point is either a move or a doubt, so the two queues grow toward each other in one array.
  __device__ Labelled& doubt(unsigned number) { return moves[round_size - 1 - number]; }

  Scorer<width> scorers[scorers_at_once(width)];
  union {
    std::uint16_t expired[round_size];
    TwoNearest findings[threads];  // in test 3
  };
  Labelled moves[round_size];
  unsigned expired_count;
  unsigned move_count;
  unsigned doubt_count;
};

// Test 1. A thread takes neighbouring points, so that the queue stays nearly in order.
template <unsigned width>
__device__ void find_expired(Round round, const Drift<width>& drift, Room<width>& room) {
  constexpr unsigned turns = round_size / (threads * own_words);
  const auto first_of = [](unsigned turn) { return (turn * threads + threadIdx.x) * own_words; };
  Words words[turns] = {};  // a zero has always expired, which serves for the last few points too
  for (unsigned turn = 0; turn < turns; ++turn) {
    if (!round.has_labels || first_of(turn) + own_words > round.count) continue;
    words[turn] = *reinterpret_cast<const Words*>(round.words + first_of(turn));
  }
#pragma unroll
  for (unsigned turn = 0; turn < turns && first_of(turn) < round.count; ++turn) {
    unsigned found = 0;
    for (unsigned p = 0; p < own_words; ++p) found |= drift.has_expired(words[turn].of[p]) ? 1U << p : 0;
    found &= (1U << min(round.count - first_of(turn), own_words)) - 1;
    unsigned entry = found != 0 ? atomicAdd(&room.expired_count, __popc(found)) : 0;
    for (unsigned p = 0; p < own_words; ++p) {
      if ((found >> p & 1) != 0) room.expired[entry++] = static_cast<std::uint16_t>(first_of(turn) + p);
    }
  }
}

// For a whole block.
template <unsigned width>
__device__ void load_scorers(Shape shape, const Drift<width>& drift, std::uint32_t first, Room<width>& room) {
  const auto* from = reinterpret_cast<const float4*>(drift.scorers + first);
  const unsigned fours = min(shape.k - first, scorers_at_once(width)) * scorer_fours(width);
  for (unsigned i = threadIdx.x; i < fours; i += threads) reinterpret_cast<float4*>(room.scorers)[i] = from[i];
}

// For a whole block. If all the scorers fit, they are there already, and no warp need wait for another.
template <unsigned width>
__device__ void score_all(Shape shape, const Point<width> (&centred)[own], bool has_work, const Drift<width>& drift,
                          Room<width>& room, TwoNearest (&scores)[own]) {
  for (TwoNearest& two : scores) two = TwoNearest::none();
  for (std::uint32_t first = 0; first < shape.k; first += scorers_at_once(width)) {
    if (shape.k > scorers_at_once(width)) {
      __syncthreads();  // everyone is done with the last ones
      load_scorers(shape, drift, first, room);
      __syncthreads();  // and needs all of these
    }
    const unsigned count = has_work ? min(shape.k - first, scorers_at_once(width)) : 0;
#pragma unroll 4
    for (unsigned i = 0; i < count; ++i) {
      const Scorer<width> scorer = room.scorers[i];
      for (unsigned p = 0; p < own; ++p) scores[p].offer(scorer.score(centred[p]), first + i);
    }
  }
}

// A lower bound on a point's gap. Half a squared distance is a score plus half the point's squared length. And the
// nearest centroid's squared length is at most twice the point's, plus twice their squared distance.
template <unsigned width>
__device__ float gap_by_scores(const Point<width>& centred, TwoNearest scores) {
  const ErrorBound bound(width);
  const float squared = squared_distance(centred, Point<width>{});
  const float point_slack = 2 * bound.point_slack(squared);  // once for the score, and once for the length
  const float nearest = scores.least + squared / 2 + point_slack;
  const float centroid_slack = 4 * bound.centroid_slack(squared) + 8 * bound.centroid_slack(nearest);
  return 1.414F * (at_least(scores.second + squared / 2 - point_slack) - at_most(nearest + centroid_slack));
}

template <unsigned width>
__device__ void give_label(Round round, Labelled point, std::uint32_t label, float gap, const Drift<width>& drift,
                           Room<width>& room) {
  round.words[point.place] = drift.word_for(label, gap);
  if (label != point.old) room.moves[atomicAdd(&room.move_count, 1U)] = point;
}

// Test 2, for a whole block. A warp takes neighbouring entries, so that a short queue keeps only a few warps busy.
template <unsigned width>
__device__ void renew_labels(Shape shape, Round round, const float* first_point, const Drift<width>& drift,
                             Room<width>& room) {
  const unsigned count = room.expired_count;
  for (unsigned done = 0; done < count; done += threads * own) {
    const unsigned first = done + (threadIdx.x - lane()) * own + lane();
    const auto place_of = [&](unsigned p) { return room.expired[min(first + p * warp_size, count - 1)]; };
    const bool has_work = first < count;
    Point<width> centred[own] = {};
    std::uint32_t words[own] = {};
    if (has_work) {
      for (unsigned p = 0; p < own; ++p) {
        centred[p] = Point<width>::load(shape, round.points, place_of(p));
        if (round.has_labels && first + p * warp_size < count) words[p] = round.words[place_of(p)];
      }
      const auto centre = Point<width>::load(shape, first_point, 0);
      for (Point<width>& point : centred) {
        for (unsigned d = 0; d < width; ++d) point.coordinates[d] -= centre[d];
      }
    }
    TwoNearest scores[own];
    score_all(shape, centred, has_work, drift, room, scores);
#pragma unroll
    for (unsigned p = 0; p < own && first + p * warp_size < count; ++p) {
      const Labelled point{place_of(p),
                           static_cast<std::uint16_t>(round.has_labels ? drift.label_in(words[p]) : no_cluster)};
      if (const float gap = gap_by_scores(centred[p], scores[p]); gap > 0) {
        give_label(round, point, scores[p].label, gap, drift, room);
      } else {
        room.doubt(atomicAdd(&room.doubt_count, 1U)) = point;
      }
    }
  }
}

// Test 3, for a whole block. Usually there are only a few doubts, and then several threads share the centroids of each.
// The last doubts go first, which makes room for the moves that come of them.
template <unsigned width>
__device__ void settle_doubts(Shape shape, Round round, const Drift<width>& drift, Room<width>& room) {
  for (unsigned left = room.doubt_count; left > 0; left -= min(left, threads)) {
    const unsigned count = min(left, threads);
    const unsigned sharers = min(min(threads / count, shape.k / 4 + 1), warp_size);
    const unsigned sharer = threadIdx.x / count;
    const Labelled doubt = room.doubt(left - 1 - threadIdx.x % count);
    TwoNearest squares = TwoNearest::none();
    if (sharer < sharers) {
      const auto point = Point<width>::load(shape, round.points, doubt.place);
#pragma unroll 4
      for (std::uint32_t cluster = shape.k * sharer / sharers; cluster < shape.k * (sharer + 1) / sharers; ++cluster) {
        squares.offer(squared_distance(point, drift.last_seen[cluster]), cluster);
      }
      room.findings[threadIdx.x] = squares;
    }
    __syncthreads();  // the first sharer needs what the others have found
    if (sharer == 0) {
      for (unsigned other = 1; other < sharers; ++other) {
        const TwoNearest found = room.findings[other * count + threadIdx.x];
        squares.offer(found.least, found.label);
        squares.second = fminf(squares.second, found.second);
      }
      give_label(round, doubt, squares.label, at_least(squares.second) - at_most(squares.least), drift, room);
    }
    __syncthreads();  // the findings may be overwritten, and the moves read
  }
}

// A thread for each coordinate of a move. Neighbouring threads then add to neighbouring sums, which is as good for
// banks as it is for coalescing.
template <unsigned width>
__device__ void apply_moves(Shape shape, Round round, const Drift<width>& drift, const Room<width>& room,
                            const float* scales, const LaneSums<0>& sums) {
  constexpr unsigned teams = threads / width;
  constexpr unsigned at_once = 4;  // loads in flight, for each thread
  const unsigned team = threadIdx.x / width;
  const unsigned d = threadIdx.x % width;
  if (team >= teams || d >= shape.dims) return;
  const float scale = scales[d];
  for (unsigned first = team; first < room.move_count; first += teams * at_once) {
    Labelled some[at_once];
    float values[at_once];
    std::uint32_t words[at_once];
    for (unsigned m = 0; m < at_once; ++m) {
      some[m] = room.moves[min(first + m * teams, room.move_count - 1)];
      values[m] = round.points[some[m].place * shape.dims + d];
      words[m] = round.words[some[m].place];
    }
#pragma unroll
    for (unsigned m = 0; m < at_once && first + m * teams < room.move_count; ++m) {
      const Fixed value = to_fixed(values[m], scale);
      sums.add_coordinate(drift.label_in(words[m]), d, value, 1, team);
      if (round.has_labels) sums.add_coordinate(some[m].old, d, value, -1, team);
    }
  }
}

// A block takes a stretch of the points, round by round.
template <unsigned width>
__global__ void __launch_bounds__(threads, width <= 4   ? 4
                                           : width <= 8 ? 3
                                                        : 2)
    cluster(Shape shape, const float* __restrict__ points, std::uint32_t* words, Drift<width> drift, Totals totals,
            unsigned copies, unsigned stretch, Progress* progress) {
  __shared__ Room<width> room;
  if (progress->iterations > 0) return;
  const bool has_labels = progress->updates > 0;
  if (threadIdx.x == 0) room.expired_count = 0;
  load_scorers(shape, drift, 0, room);
  const LaneSums<0> sums(shape, totals, copies);  // has a barrier

  bool has_changed = false;
  const unsigned end = min((blockIdx.x + 1) * stretch, shape.n);
  for (unsigned first = blockIdx.x * stretch; first < end; first += round_size) {
    const Round round{points + std::size_t{first} * shape.dims, words + first, min(end - first, round_size),
                      has_labels};
    if (threadIdx.x == 0) room.move_count = room.doubt_count = 0;
    find_expired(round, drift, room);
    __syncthreads();  // the queue of expired labels is complete
    renew_labels(shape, round, points, drift, room);
    __syncthreads();  // and so are the doubts
    settle_doubts(shape, round, drift, room);
    if (threadIdx.x == 0) room.expired_count = 0;
    has_changed |= room.move_count > 0;
    apply_moves(shape, round, drift, room, totals.scales, sums);
    __syncthreads();  // the queues may be filled again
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
  const LaneRoom room(shape, gpu.properties().sharedMemPerBlock - sizeof(Room<width>));
  const unsigned stretch = stretch_for(shape.n, lasting_blocks(cluster<width>, room, shape.n, gpu));
  const unsigned blocks = gpu.blocks_for(shape.n, stretch);
  const unsigned drift_threads =
      std::min(gpu.blocks_for(shape.centroid_values(), warp_size) * warp_size, most_drift_threads);
  const unsigned word_blocks = gpu.blocks_for(shape.n, threads * own_words);

  const auto follow = [&](bool is_first, cudaStream_t stream) {
    move_and_drift<<<1, drift_threads, 0, stream>>>(shape, job.stopping, loop.totals, job.points, job.centroids, drift,
                                                    is_first, loop.progress);
  };
  const auto prepare = [&](cudaStream_t stream) { follow(true, stream); };
  const auto iterate = [&](cudaStream_t stream) {
    cluster<<<blocks, threads, room.bytes, stream>>>(shape, job.points, job.labels, drift, loop.totals, room.copies,
                                                     stretch, loop.progress);
    follow(false, stream);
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
