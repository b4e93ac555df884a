// Part 3 of product_plan.hpp with wgmma. Read lesson 02's hopper/multiply.cu first, whose ring of stages this has too.
//
// A block takes 128 selected points at a time. One warpgroup, the producer, gathers them into the ring, 64 coordinates
// to a stage, beside a tile of centroids. The two others, the consumers, each score half of the points. They take turns
// to start a tile, so that one's products run while the other sorts its scores into its shortlists.
//
// Two blocks form a cluster, and each fetches half of the centroids for both.
#include <algorithm>

#include "copies.cuh"
#include "cuda/expert/verdict.cuh"
#include "cuda/hopper/boxes.hpp"
#include "cuda/hopper/products.cuh"
#include "product.cuh"

namespace kmeans::cuda::hopper {
namespace {

using namespace gpulab::cuda::hopper;
using gpulab::cuda::warp_size;

constexpr unsigned tile_points = warpgroup;
constexpr unsigned all_lanes = 0xFFFFFFFF;
constexpr unsigned depth = 64;
constexpr unsigned consumers = 2;
constexpr unsigned block_size = (consumers + 1) * warpgroup;
constexpr unsigned warps = warpgroup / warp_size;
constexpr unsigned half_tile = tile_points / consumers;
constexpr unsigned parts_a_row = depth * sizeof(__half) / sizeof(uint4);

struct Tune { unsigned cluster_size, lead, fence, snake, dense; };

__device__ void wait_bounded(Barrier& b, unsigned round) {
  for (unsigned has_ended = 0, tries = 0; has_ended == 0 && tries < 20000; ++tries) {
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                 : "=r"(has_ended) : "r"(in_shared(&b)), "r"(round % 2) : "memory");
  }
}

template <unsigned tile_slots>
struct Shared {
  static constexpr unsigned stages = tile_slots == 256 ? 4 : 6;

  struct Stage {
    uint4 points[tile_points][parts_a_row];
    __half centroids[tile_slots][depth];
  };
  // These come with the first stage of a tile.
  struct Notes {
    uint4 norm_rows[tile_slots];
    float point_half_norms[tile_points];
  };

  Stage ring[stages];
  Notes notes[stages];
  ShortlistTable<half_tile> table;  // for each consumer in turn
  Barrier is_full[stages];
  Barrier is_free[stages];
  Barrier may_start[consumers];
  Barrier table_is_full[consumers];
  Barrier table_is_free[consumers];
};

__device__ unsigned lane() { return threadIdx.x % warp_size; }

// Of a producer or a judge: the consumer that it works for.
__device__ unsigned own_half() { return threadIdx.x / warp_size % consumers; }

// The points that this launch scores. Gathering them is slower than copying whole tiles, so if most are selected it
// takes all. It then goes through them backwards every other time, and finds the first ones still in the L2 cache.
class Work {
 public:
  static constexpr std::uint32_t no_point = UINT32_MAX;

  __device__ Work(const Operands<__half>& in, Tune tune)
      : listed_(in.selected.items),
        count_(*in.selected.count),
        takes_all_(count_ > in.shape.n / 10 * tune.dense),
        is_backwards_(tune.snake && in.progress->updates % 2 == 0) {
    if (takes_all_) count_ = in.shape.n;
    // Both blocks of a cluster must take the same number of rounds, even if the second has only spare rows left.
    const unsigned first = (blockIdx.x - blockIdx.x % tune.cluster_size) * tile_points;
    rounds_ = first < count_ ? (count_ - first - 1) / (gridDim.x * tile_points) + 1 : 0;
  }

  __device__ unsigned rounds() const { return rounds_; }
  __device__ bool takes_all() const { return takes_all_; }

  // If it takes all. Like a negative number, it may wrap round.
  __device__ std::uint32_t first_point(unsigned round) const {
    return is_backwards_ ? count_ - tile_points - first_place(round) : first_place(round);
  }

  __device__ std::uint32_t point(unsigned round, unsigned row) const {
    if (takes_all_) return first_point(round) + row < count_ ? first_point(round) + row : no_point;
    return first_place(round) + row < count_ ? __ldg(&listed_[first_place(round) + row]) : no_point;
  }

  // A spare row may hold any point, since it is not judged.
  static __device__ std::uint32_t or_any(std::uint32_t point) { return point == no_point ? 0 : point; }

 private:
  static __device__ unsigned first_place(unsigned round) { return (round * gridDim.x + blockIdx.x) * tile_points; }

  const std::uint32_t* listed_;
  unsigned count_;
  bool takes_all_;
  bool is_backwards_;
  unsigned rounds_;
};

struct Matrices {
  CUtensorMap points;
  CUtensorMap centroids;
};

template <unsigned tile_slots>
class Producer {
 public:
  __device__ Producer(Shared<tile_slots>& shared, const Matrices& matrices, const Operands<__half>& in, Tune tune)
      : shared_(shared), matrices_(matrices), in_(in), tune(tune) {}

  // It reads the list for several rounds at once, since a round can take less time than a load.
  __device__ void run(const Work& work) {
    constexpr unsigned at_once = 4;
    uint2 ahead[at_once] = {};
    for (unsigned round = 0; round < work.rounds(); ++round) {
      for (unsigned i = 0; i + 1 < at_once; ++i) ahead[i] = ahead[i + 1];
      for (unsigned i = 0; i < at_once && round % at_once == 0; ++i)
        ahead[i] = {work.point(round + i, own_row(0)), work.point(round + i, own_row(1))};
      const std::uint32_t own[] = {Work::or_any(ahead[0].x), Work::or_any(ahead[0].y)};
      if (work.takes_all()) {
        fill_stages(own, [&](Rows rows, std::uint32_t first, Barrier& is_full) {
          if (own_row(0) != half_tile) return;
          is_full.arrive_and_expect(tile_points * sizeof(rows[0]));
          load_box(rows, matrices_.points, work.first_point(round), first, is_full);
        });
        continue;
      }
      std::uint32_t gathered[copies];
#pragma unroll
      for (unsigned i = 0; i < copies; ++i)
        gathered[i] = __shfl_sync(all_lanes, own[i / parts_a_row], static_cast<int>(gathered_row(i) % warp_size));
      fill_stages(own, [&](Rows rows, std::uint32_t first, Barrier& is_full) {
        if (own_row(0) == half_tile) is_full.arrive();
        gather(rows + own_half() * half_tile, gathered, first);
      });
    }
    wait_for_copies();
  }

 private:
  static constexpr unsigned stages = Shared<tile_slots>::stages;
  static constexpr unsigned copies = half_tile * parts_a_row / warp_size;  // of a thread, for each stage
  using Rows = uint4 (*)[parts_a_row];

  // A lane brings the notes of two rows, and one part of sixteen.
  static __device__ unsigned own_row(unsigned i) { return own_half() * half_tile + i * warp_size + lane(); }
  static __device__ unsigned gathered_row(unsigned i) { return i * (warp_size / parts_a_row) + lane() / parts_a_row; }

  // It swizzles the parts of a row as load_box() would.
  __device__ void gather(Rows rows, const std::uint32_t (&points)[copies], std::uint32_t first) const {
    const unsigned part = lane() % parts_a_row;
    const std::uint32_t d = first + part * (depth / parts_a_row);
    if (d >= in_.width) return;
    // The swizzle repeats every eight rows, which is every second copy.
    unsigned places[2];
    for (unsigned i = 0; i < 2; ++i) places[i] = in_shared(&rows[gathered_row(i)][part ^ gathered_row(i)]);
#pragma unroll
    for (unsigned i = 0; i < copies; ++i)
      start_copy_from_row(places[i % 2] + i / 2 * 8 * sizeof(rows[0]), in_.points + d, points[i], in_.width * sizeof(__half));
  }

  __device__ void load_centroids(std::uint32_t first_slot, std::uint32_t first) {
    auto& rows = shared_.ring[turn_ % stages].centroids;
    auto& norm_rows = shared_.notes[turn_ % stages].norm_rows;
    Barrier& is_full = shared_.is_full[turn_ % stages];
    const unsigned half = blockIdx.x % tune.cluster_size * (tile_slots / 2);
    is_full.arrive_and_expect(sizeof(rows) + (first == 0 ? sizeof(norm_rows) : 0));
    if (tune.cluster_size == 2) load_box_for_both(rows[half], matrices_.centroids, first_slot + half, first, is_full);
    else {
      load_box(rows[0], matrices_.centroids, first_slot, first, is_full);
      load_box(rows[tile_slots / 2], matrices_.centroids, first_slot + tile_slots / 2, first, is_full);
    }
    if (first == 0) load_bytes(norm_rows, in_.norm_rows + first_slot, sizeof(norm_rows), is_full);
  }

  // All those of one round.
  template <class LoadPoints>
  __device__ void fill_stages(const std::uint32_t (&own)[2], const LoadPoints& load_points) {
#pragma unroll 1
    for (std::uint32_t first_slot = 0; first_slot < in_.centroid_slots; first_slot += tile_slots) {
#pragma unroll 1
      for (std::uint32_t first = 0; first < in_.width; first += depth, ++turn_) {
        Barrier& is_full = shared_.is_full[turn_ % stages];
        wait_bounded(shared_.is_free[turn_ % stages], turn_ / stages - 1);
        if (own_row(0) == 0) load_centroids(first_slot, first);
        load_points(shared_.ring[turn_ % stages].points, first, is_full);
        for (unsigned i = 0; i < 2 && first == 0; ++i)
          start_copy(&shared_.notes[turn_ % stages].point_half_norms[own_row(i)], &in_.measures[own[i]].half_norm);
        arrive_after_copies(is_full);
      }
    }
  }

  Shared<tile_slots>& shared_;
  const Matrices& matrices_;
  const Operands<__half>& in_;
  Tune tune;
  unsigned turn_ = 0;  // the stages that it has filled
};

// For a whole warp.
__device__ void arrive_together(Barrier& barrier) {
  __syncwarp();  // every lane is done with what the barrier guards
  if (threadIdx.x % warp_size == 0) barrier.arrive();
}

// The consumers fill the table in turn. A judge asks for each point two turns early, and for its measure one.
template <unsigned tile_slots>
__device__ void judge_all(Shared<tile_slots>& shared, const Operands<__half>& in, const Work& work) {
  const Extremes extremes = *in.extremes;
  const unsigned row = threadIdx.x % half_tile;
  const auto point_of = [&](unsigned turn) { return work.point(turn / consumers, turn % consumers * half_tile + row); };
  std::uint32_t points[] = {point_of(0), point_of(1)};
  PointMeasure next_measure = in.measures[Work::or_any(points[0])];
#pragma unroll 1
  for (unsigned turn = 0; turn < consumers * work.rounds(); ++turn) {
    const std::uint32_t point = points[0];
    const PointMeasure measure = next_measure;
    points[0] = points[1];
    points[1] = point_of(turn + 2);
    next_measure = in.measures[Work::or_any(points[0])];
    wait_bounded(shared.table_is_full[turn % consumers], turn / consumers);
    if (point != Work::no_point) shared.table.judge(row, point, measure, in, extremes);
    arrive_together(shared.table_is_free[(turn + 1) % consumers]);
  }
}

__device__ unsigned km_clocks[2][8];
#define TICK(i) if constexpr (ticks) { const unsigned now = clock(); spent_[i] += now - last_; last_ = now; }

template <unsigned tile_slots, bool ticks>
class Consumer {
 public:
  __device__ Consumer(Shared<tile_slots>& shared, const Operands<__half>& in, Tune tune) : shared_(shared), in_(in), tune_(tune) {}

  __device__ void run(unsigned rounds) {
    Scores scores = {};
    wait_for_stage();
    last_ = clock();
    read_notes();
    for (unsigned round = 0; round < rounds; ++round) {
      Shortlist shortlists[2];
#pragma unroll 1
      for (std::uint32_t first_slot = 0; first_slot < in_.centroid_slots; first_slot += tile_slots) {
        add_products(scores);
        TICK(1)
        if (round + 1 < rounds || first_slot + tile_slots < in_.centroid_slots) wait_for_stage();
        TICK(2)
        read_notes();
#pragma unroll
        for (unsigned p = 0; p < 2; ++p) {
          const auto score = [&](unsigned chunk, unsigned column) {
            return scores[16 * chunk + column / 2 * 4 + 2 * p + column % 2];
          };
          shortlists[p].offer<chunks>(first_slot / chunk_size, in_.chunk_mask, score);
        }
        TICK(3)
      }
      wait_bounded(shared_.table_is_free[number_], round + number_ - 1);
      for (unsigned p = 0; p < 2; ++p) shared_.table.put(own_row(p) % half_tile, lane() % point_sharers, shortlists[p]);
      arrive_together(shared_.table_is_full[number_]);
      TICK(4)
    }
    if (ticks && blockIdx.x == 0 && threadIdx.x % warpgroup == 0 && in_.progress->updates == 2) {
      for (int i = 0; i < 5; ++i) km_clocks[number_][i] = spent_[i];
      km_clocks[number_][5] = tiles_;
    }
  }

 private:
  static constexpr unsigned stages = Shared<tile_slots>::stages;
  static constexpr unsigned chunks = tile_slots / chunk_size;
  using Scores = float[tile_slots / 2];
  unsigned last_ = 0, spent_[5] = {};

  // A thread has a share of two points.
  static __device__ unsigned own_row(unsigned p) {
    return threadIdx.x / warp_size * 16 + 8 * p + threadIdx.x % warp_size / point_sharers;
  }

  __device__ void wait_for_stage() {
    wait_bounded(shared_.is_full[turn_ % stages], turn_ / stages);
    if (tune_.fence) show_writes_to_copies();
  }

  __device__ void read_notes() {
    const auto& notes = shared_.notes[turn_ % stages];
    const unsigned sharer = lane() % point_sharers;
    for (unsigned p = 0; p < 2; ++p) {
      const uint2 half = sharer < 2 ? in_three_parts(notes.point_half_norms[own_row(p)]) : three_ones();
      norm_rows_[p] = sharer % 2 == 0 ? half.x : half.y;
    }
  }

  __device__ void add_products(Scores& scores) {
    if (tune_.lead) wait_bounded(shared_.may_start[number_], tiles_ - (number_ == 0 ? 1 : 0));
    ++tiles_;
    TICK(0)
    begin_products();
    start_short_product(scores, norm_rows_, describe_short_rows(shared_.notes[turn_ % stages].norm_rows));
    end_products();
    std::uint32_t first = 0;
#pragma unroll 1
    for (; first + depth <= in_.width; first += depth) add_stage<depth>(scores, first);
    if (first < in_.width) add_stage<depth / 2>(scores, first);
    wait_for_sums<0>(scores);
    free_last_stage();
  }

  // One stage's products are always left running, so that the tensor cores have the next before they finish those.
  template <unsigned coordinates>
  __device__ void add_stage(Scores& scores, std::uint32_t first) {
    const auto& stage = shared_.ring[turn_ % stages];
    const std::uint64_t points = describe(stage.points[number_ * (tile_points / consumers)]);
    const std::uint64_t centroids = describe(stage.centroids);
    if (first > 0) wait_for_stage();
    begin_products();
#pragma unroll
    for (unsigned part = 0; part < coordinates / 8; part += 2)  // a description counts in parts of 16 bytes
      start_product(scores, points + part, centroids + part, /*adds_to_sums=*/true);
    end_products();
    const std::uint32_t handover = min((tune_.lead - 1) * depth, (in_.width - 1) / depth * depth);
    if (tune_.lead && first == handover && threadIdx.x % warp_size == 0) shared_.may_start[1 - number_].arrive();
    wait_for_products<1>();
    if (first > 0) free_last_stage();
    ++turn_;
  }

  // Both blocks' producers write to the stage, so both must hear.
  __device__ void free_last_stage() {
    const unsigned block = threadIdx.x % warp_size;
    if (block < tune_.cluster_size) shared_.is_free[(turn_ - 1) % stages].arrive_in(block);
  }

  Shared<tile_slots>& shared_;
  const Operands<__half>& in_;
  Tune tune_;
  // The shuffle tells the compiler that it is the same in every lane.
  unsigned number_ = __shfl_sync(0xFFFFFFFF, threadIdx.x / warpgroup, 0);
  unsigned turn_ = 0;   // the stages that it has multiplied
  unsigned tiles_ = 0;  // and the tiles that it has started
  unsigned norm_rows_[2] = {};
};

template <unsigned tile_slots, bool ticks>
__global__ __launch_bounds__(block_size, 1) void find_candidates(const __grid_constant__ Matrices matrices,
                                                                 const __grid_constant__ Operands<__half> in, Tune tune) {
  extern __shared__ __align__(1024) unsigned char bytes[];  // the swizzle repeats every 1024
  auto& shared = *reinterpret_cast<Shared<tile_slots>*>(bytes);
  const Work work(in, tune);
  if (work.rounds() == 0) return;
  if (threadIdx.x < shared.stages) {
    shared.is_full[threadIdx.x].set_up(consumers * warp_size + 2);
    shared.is_free[threadIdx.x].set_up(tune.cluster_size * consumers * warps);
  }
  if (threadIdx.x < consumers) {
    shared.may_start[threadIdx.x].set_up(warps);
    shared.table_is_full[threadIdx.x].set_up(warps);
    shared.table_is_free[threadIdx.x].set_up(half_tile / warp_size);
  }
  sync_cluster();  // neither block may use the other's barriers before they are set up
  if (threadIdx.x / warpgroup == consumers) {
    lower_registers_to<104>();
    if (threadIdx.x % warpgroup < consumers * warp_size) {
      Producer<tile_slots>(shared, matrices, in, tune).run(work);
    } else {
      judge_all(shared, in, work);
    }
  } else {
    raise_registers_to<200>();
    Consumer<tile_slots, ticks>(shared, in, tune).run(work.rounds());
  }
  sync_cluster();  // nor after the other has ended
}

unsigned env(const char* name, unsigned usual) { return getenv(name) ? atoi(getenv(name)) : usual; }

template <unsigned tile_slots>
Product<__half> product_with(Shape shape) {
  const Tune tune{env("KM_CLUSTER", 2), env("KM_LEAD", 2), env("KM_FENCE", 1), env("KM_SNAKE", 1), env("KM_DENSE", 6)};
  constexpr std::size_t bytes = sizeof(Shared<tile_slots>);
  const auto kernel = env("KM_TICKS", 0) ? find_candidates<tile_slots, true> : find_candidates<tile_slots, false>;
  CUDA_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  const auto launch = [=](const Operands<__half>& in, cudaStream_t stream) {
    cudaLaunchAttribute attribute{};
    attribute.id = cudaLaunchAttributeClusterDimension;
    attribute.val.clusterDim = {tune.cluster_size, 1, 1};
    cudaLaunchConfig_t config{tune.cluster_size, block_size, bytes, stream, &attribute, 1};
    int clusters = 0;
    CUDA_CHECK(cudaOccupancyMaxActiveClusters(&clusters, kernel, &config));
    config.gridDim = std::min<unsigned>(clusters, gpulab::divide_up(shape.n, tune.cluster_size * tile_points)) * tune.cluster_size;
    CUDA_CHECK(cudaLaunchKernelEx(&config, kernel, Matrices{in_boxes(in.points, shape.n, in.width, tile_points), in_boxes(in.centroids, in.centroid_slots, in.width, tile_slots / 2)}, in, tune));
  };
  return {{/*rows=*/1, depth / 2}, tile_slots, launch};
}

}  // namespace

// The wider tile loads less for each score, but may have more spare slots.
Product<__half> product(Shape shape) {
  const std::size_t narrow_tiles = gpulab::divide_up(shape.k, 128);
  if (env("KM_TILE", 0) == 128) return product_with<128>(shape);
  return narrow_tiles % 2 == 1 && narrow_tiles <= 3 ? product_with<128>(shape) : product_with<256>(shape);
}

}  // namespace kmeans::cuda::hopper
void km_dump() {
  unsigned c[2][8], z[2][8] = {};
  cudaMemcpyFromSymbol(c, kmeans::cuda::hopper::km_clocks, sizeof c);
  cudaMemcpyToSymbol(kmeans::cuda::hopper::km_clocks, z, sizeof c);
  for (auto& r : c) if (r[5]) printf("   [turn %u mma %u full %u offer %u put %u x%u]", r[0] / r[5], r[1] / r[5], r[2] / r[5], r[3] / r[5], r[4] / r[5], r[5]);
}
