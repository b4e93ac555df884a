// Part 3 of product_plan.hpp with wgmma. Read lesson 02's hopper/multiply.cu first, whose ring of stages this has too.
//
// A block takes 128 selected points at a time. One warpgroup, the producer, gathers them into the ring, 64 coordinates
// to a stage, beside a tile of centroids. The two others, the consumers, each score half of the points. They take turns
// to start a tile, so that one's products run while the other sorts its scores into its shortlists.
//
// Two blocks form a cluster, and each fetches half of the centroids for both.
#include <algorithm>

#include "copies.cuh"
#include "cuda/expert/shortlist.cuh"
#include "cuda/hopper/boxes.hpp"
#include "cuda/hopper/products.cuh"
#include "product.cuh"

namespace kmeans::cuda::hopper {
namespace {

using namespace gpulab::cuda::hopper;
using gpulab::cuda::warp_size;

constexpr unsigned tile_points = warpgroup;
constexpr unsigned depth = 64;
constexpr unsigned consumers = 2;
constexpr unsigned block_size = (consumers + 1) * warpgroup;
constexpr unsigned parts_a_row = depth * sizeof(__half) / sizeof(uint4);

struct Tune { unsigned cluster_size, lead, fence, prefetch; };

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
    float half_norms[tile_slots];
    PointMeasure measures[tile_points];
    std::uint32_t points[tile_points];
  };

  Stage ring[stages];
  Notes notes[stages];
  Barrier is_full[stages];
  Barrier is_free[stages];
  Barrier may_start[consumers];
};

// Both blocks of a cluster must take the same number of turns, even if the second has only spare points left.
__device__ bool has_work(unsigned first_point, unsigned count, Tune tune) {
  return first_point - blockIdx.x % tune.cluster_size * tile_points < count;
}

// For a whole warp, with a point in each lane. Eight lanes copy one row, and swizzle it as load_box() would.
__device__ void gather(uint4 (*rows)[parts_a_row], const Operands<__half>& in, std::uint32_t own, std::uint32_t first) {
  const unsigned part = threadIdx.x % parts_a_row;
  const std::uint32_t d = first + part * (depth / parts_a_row);
#pragma unroll
  for (unsigned i = 0; i < parts_a_row; ++i) {
    const unsigned row = i * (warp_size / parts_a_row) + threadIdx.x % warp_size / parts_a_row;
    const std::size_t point = __shfl_sync(0xFFFFFFFF, own, static_cast<int>(row));
    if (d < in.width)
      start_copy(&rows[row][part ^ row % 8], reinterpret_cast<const uint4*>(in.points + point * in.width + d));
  }
}

template <unsigned tile_slots>
__device__ void produce(Shared<tile_slots>& shared, const CUtensorMap& centroids, const Operands<__half>& in,
                        unsigned count, Tune tune) {
  constexpr unsigned stages = Shared<tile_slots>::stages;
  const unsigned own = threadIdx.x % warpgroup;
  const unsigned half = blockIdx.x % tune.cluster_size * (tile_slots / 2);
  // A spare row repeats the last point, and so only writes the same findings again.
  const auto listed = [&](unsigned first) { return &in.selected.items[min(first + own, count - 1)]; };
  unsigned turn = 0;
  std::uint32_t next = *listed(blockIdx.x * tile_points);
  for (unsigned first_point = blockIdx.x * tile_points; has_work(first_point, count, tune);
       first_point += gridDim.x * tile_points) {
    const std::uint32_t point = next;
    next = *listed(first_point + gridDim.x * tile_points);
    for (std::uint32_t first_slot = 0; first_slot < in.centroid_slots; first_slot += tile_slots) {
#pragma unroll 1
      for (std::uint32_t first = 0; first < in.width; first += depth, ++turn) {
        auto& stage = shared.ring[turn % stages];
        auto& notes = shared.notes[turn % stages];
        Barrier& is_full = shared.is_full[turn % stages];
        wait_bounded(shared.is_free[turn % stages], turn / stages - 1);
        if (own == 0) {
          is_full.arrive_and_expect(sizeof(stage.centroids) + (first == 0 ? sizeof(notes.half_norms) : 0));
          if (tune.cluster_size == 2) load_box_for_both(stage.centroids[half], centroids, first_slot + half, first, is_full);
          else {
            load_box(stage.centroids[0], centroids, first_slot, first, is_full);
            load_box(stage.centroids[tile_slots / 2], centroids, first_slot + tile_slots / 2, first, is_full);
          }
          if (first == 0) load_bytes(notes.half_norms, in.half_norms + first_slot, sizeof(notes.half_norms), is_full);
        }
        gather(stage.points + own / warp_size * warp_size, in, point, first);
        if (first == 0) {
          start_copy(&notes.measures[own], &in.measures[point]);
          start_copy(&notes.points[own], listed(first_point));
        }
        arrive_after_copies(is_full);
        if (tune.prefetch && first_slot + tile_slots == in.centroid_slots)
          asm volatile("prefetch.global.L2 [%0];" ::"l"(in.points + std::size_t{next} * in.width + first));
      }
    }
  }
  asm volatile("cp.async.wait_all;" ::: "memory");
}

template <unsigned tile_slots>
class Consumer {
 public:
  __device__ Consumer(Shared<tile_slots>& shared, const Operands<__half>& in, Tune tune) : shared_(shared), in_(in), tune_(tune) {}

  __device__ void run(unsigned count) {
    const Extremes extremes = *in_.extremes;
    for (unsigned first_point = blockIdx.x * tile_points; has_work(first_point, count, tune_);
         first_point += gridDim.x * tile_points) {
      Shortlist shortlists[2];
#pragma unroll 1
      for (std::uint32_t first_slot = 0; first_slot < in_.centroid_slots; first_slot += tile_slots) {
        Scores scores;
        start_scores(scores);
        add_products(scores);
#pragma unroll
        for (unsigned p = 0; p < 2; ++p) {
          const auto score = [&](unsigned chunk, unsigned column) {
            return scores[16 * chunk + column / 2 * 4 + 2 * p + column % 2];
          };
          shortlists[p].offer<tile_slots / chunk_size>(first_slot / chunk_size, in_.chunk_mask, score);
        }
      }
#pragma unroll
      for (unsigned p = 0; p < 2; ++p) shortlists[p].judge(in_, extremes, points_[p], measures_[p]);
    }
  }

 private:
  static constexpr unsigned stages = Shared<tile_slots>::stages;
  using Scores = float[tile_slots / 2];

  __device__ void start_scores(Scores& scores) {
    const auto& notes = shared_.notes[turn_ % stages];
    wait_bounded(shared_.is_full[turn_ % stages], turn_ / stages);
    for (unsigned p = 0; p < 2; ++p) {
      const unsigned row = threadIdx.x / warp_size * 16 + 8 * p + threadIdx.x % warp_size / point_sharers;
      points_[p] = notes.points[row];
      measures_[p] = notes.measures[row];
    }
#pragma unroll
    for (unsigned i = 0; i < tile_slots / 2; i += 4) {
      const float2 two = reinterpret_cast<const float2*>(notes.half_norms)[i + threadIdx.x % point_sharers];
      for (unsigned p = 0; p < 2; ++p) {
        scores[i + 2 * p] = measures_[p].half_norm + two.x;
        scores[i + 2 * p + 1] = measures_[p].half_norm + two.y;
      }
    }
    wait_for_sums<0>(scores);
  }

  __device__ void add_products(Scores& scores) {
    if (tune_.lead) wait_bounded(shared_.may_start[number_], tiles_++ - (number_ == 0 ? 1 : 0));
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
    if (first > 0) wait_bounded(shared_.is_full[turn_ % stages], turn_ / stages);
    if (tune_.fence) show_writes_to_copies();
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
  std::uint32_t points_[2] = {};
  PointMeasure measures_[2] = {};
};

template <unsigned tile_slots>
__global__ __launch_bounds__(block_size, 1) void find_candidates(const __grid_constant__ CUtensorMap centroids,
                                                                 const __grid_constant__ Operands<__half> in, Tune tune) {
  extern __shared__ __align__(1024) unsigned char bytes[];  // the swizzle repeats every 1024
  auto& shared = *reinterpret_cast<Shared<tile_slots>*>(bytes);
  constexpr unsigned warps = warpgroup / warp_size;
  const unsigned count = *in.selected.count;
  if (!has_work(blockIdx.x * tile_points, count, tune)) return;
  if (threadIdx.x < shared.stages) {
    shared.is_full[threadIdx.x].set_up(warpgroup + 1);
    shared.is_free[threadIdx.x].set_up(tune.cluster_size * consumers * warps);
  }
  if (threadIdx.x < consumers) shared.may_start[threadIdx.x].set_up(warps);
  sync_cluster();  // neither block may use the other's barriers before they are set up
  if (threadIdx.x / warpgroup == consumers) {
    lower_registers_to<56>();
    produce(shared, centroids, in, count, tune);
  } else {
    raise_registers_to<224>();
    Consumer<tile_slots>(shared, in, tune).run(count);
  }
  sync_cluster();  // nor after the other has ended
}

unsigned env(const char* name, unsigned usual) { return getenv(name) ? atoi(getenv(name)) : usual; }

template <unsigned tile_slots>
Product<__half> product_with(Shape shape) {
  const Tune tune{env("KM_CLUSTER", 2), env("KM_LEAD", 2), env("KM_FENCE", 1), env("KM_PREFETCH", 0)};
  constexpr std::size_t bytes = sizeof(Shared<tile_slots>);
  const auto kernel = find_candidates<tile_slots>;
  CUDA_CHECK(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  const auto launch = [=](const Operands<__half>& in, cudaStream_t stream) {
    cudaLaunchAttribute attribute{};
    attribute.id = cudaLaunchAttributeClusterDimension;
    attribute.val.clusterDim = {tune.cluster_size, 1, 1};
    cudaLaunchConfig_t config{tune.cluster_size, block_size, bytes, stream, &attribute, 1};
    int clusters = 0;
    CUDA_CHECK(cudaOccupancyMaxActiveClusters(&clusters, kernel, &config));
    config.gridDim = std::min<unsigned>(clusters, gpulab::divide_up(shape.n, tune.cluster_size * tile_points)) * tune.cluster_size;
    CUDA_CHECK(cudaLaunchKernelEx(&config, kernel, in_boxes(in.centroids, in.centroid_slots, in.width, tile_slots / 2), in, tune));
  };
  return {depth / 2, tile_slots, /*piece_rows=*/1, launch};
}

}  // namespace

// The wider tile loads less for each score, but may have more spare slots.
Product<__half> product(Shape shape) {
  const std::size_t narrow_tiles = gpulab::divide_up(shape.k, 128);
  if (env("KM_TILE", 0) == 128) return product_with<128>(shape);
  return narrow_tiles % 2 == 1 && narrow_tiles <= 3 ? product_with<128>(shape) : product_with<256>(shape);
}

}  // namespace kmeans::cuda::hopper
