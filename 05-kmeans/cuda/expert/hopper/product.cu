// Part 3 of product_plan.hpp with wgmma. Read lesson 02's hopper/multiply.cu first, whose ring of stages this has too.
//
// A block takes 128 points at a time, and its warps have three jobs. Two producer warps bring the points into the ring,
// 64 coordinates to a stage, beside a tile of centroids. Two warpgroups, the consumers, each score half of the points:
// one's products run while the other sorts its scores into shortlists. Two more warps judge those.
//
// Still slow because: up to about 128 dimensions, sorting a tile's scores takes nearly as long as making them.
#include <algorithm>

#include "cuda/hopper/boxes.hpp"
#include "cuda/hopper/products.cuh"
#include "producer.cuh"
#include "product.cuh"

namespace kmeans::cuda::hopper {
namespace {

constexpr unsigned block_size = (consumers + 1) * warpgroup;

template <unsigned tile_slots>
class Consumer {
 public:
  __device__ Consumer(Shared<tile_slots>& shared, const Operands<__half>& in) : shared_(shared), in_(in) {}

  __device__ void run(const Work& work) {
    Scores scores = {};
    look_ahead();
    for (unsigned round = 0; work.has(round); ++round) {
      Shortlist shortlists[2];
#pragma unroll 1
      for (std::uint32_t first_slot = 0; first_slot < in_.centroid_slots; first_slot += tile_slots) {
        score_tile(scores, first_slot + tile_slots < in_.centroid_slots || work.has(round + 1));
#pragma unroll
        for (unsigned p = 0; p < 2; ++p) {
          const auto score = [&](unsigned chunk, unsigned column) {
            return scores[16 * chunk + column / 2 * 4 + 2 * p + column % 2];
          };
          shortlists[p].offer<tile_slots / chunk_size>(first_slot / chunk_size, in_.chunk_mask, score);
        }
      }
      shared_.table_is_free[number_].wait_for(round + number_ - 1);  // the first consumer goes first
      for (unsigned p = 0; p < 2; ++p) shared_.table.put(own_row(p) % half_tile, lane() % point_sharers, shortlists[p]);
      arrive_together(shared_.table_is_full[number_]);
    }
  }

 private:
  static constexpr unsigned stages = Shared<tile_slots>::stages;
  using Scores = float[tile_slots / 2];

  // A thread has a share of two points.
  static __device__ unsigned own_row(unsigned p) {
    return threadIdx.x / warp_size * 16 + 8 * p + lane() / point_sharers;
  }

  __device__ void wait_for_stage() {
    shared_.is_full[turn_ % stages].wait_for(turn_ / stages);
    show_writes_to_copies();  // the producers' own small copies count as ordinary writes
  }

  // To the first stage of the next tile.
  __device__ void look_ahead() {
    wait_for_stage();
    for (unsigned p = 0; p < 2; ++p) half_norms_[p] = shared_.half_norms[turn_ % stages].of_points[own_row(p)];
  }

  // A short tile looks ahead while its last products run. A long one waits mostly for memory, and frees its stage
  // first.
  __device__ void score_tile(Scores& scores, bool has_next) {
    start_with_half_norms(scores);
    std::uint32_t first = 0;
#pragma unroll 1
    for (; first + depth <= in_.width; first += depth) add_stage<depth>(scores, first);
    if (first < in_.width) add_stage<depth / 2>(scores, first);
    const bool is_short = in_.width <= 2 * depth;
    if (has_next && is_short) look_ahead();
    wait_for_sums<0>(scores);
    free_last_stage();
    if (has_next && !is_short) look_ahead();
  }

  // See norm_row_of().
  __device__ void start_with_half_norms(Scores& scores) const {
    const unsigned sharer = lane() % point_sharers;
    unsigned own_terms[2];
    for (unsigned p = 0; p < 2; ++p) {
      const uint2 half_row = sharer < 2 ? in_three_parts(half_norms_[p]) : three_ones();
      own_terms[p] = sharer % 2 == 0 ? half_row.x : half_row.y;
    }
    begin_products();
    start_short_product(scores, own_terms, describe_short_rows(shared_.half_norms[turn_ % stages].of_centroids));
    end_products();
  }

  // One stage's products are always left running, so that the tensor cores have the next before they finish those.
  template <unsigned coordinates>
  __device__ void add_stage(Scores& scores, std::uint32_t first) {
    const auto& stage = shared_.ring[turn_ % stages];
    const std::uint64_t points = describe(stage.points[number_ * half_tile]);
    const std::uint64_t centroids = describe(stage.centroids);
    if (first > 0) wait_for_stage();
    begin_products();
#pragma unroll
    for (unsigned part = 0; part < coordinates / 8; part += 2)  // a description counts in parts of 16 bytes
      start_product(scores, points + part, centroids + part, /*adds_to_sums=*/true);
    end_products();
    wait_for_products<1>();
    if (first > 0) free_last_stage();
    ++turn_;
  }

  __device__ void free_last_stage() { arrive_together(shared_.is_free[(turn_ - 1) % stages]); }

  Shared<tile_slots>& shared_;
  const Operands<__half>& in_;
  // The shuffle tells the compiler that it is the same in every lane.
  unsigned number_ = __shfl_sync(0xFFFFFFFF, threadIdx.x / warpgroup, 0);
  unsigned turn_ = 0;  // the stages that it has multiplied
  float half_norms_[2] = {};
};

// A warp for each consumer, with two points in each lane, so that one's arithmetic fills the other's waits. It asks for
// the points two rounds early, and for their measures one.
template <unsigned tile_slots>
__device__ void judge_all(Shared<tile_slots>& shared, const Operands<__half>& in, const Work& work) {
  const Extremes extremes = *in.extremes;
  const unsigned consumer = threadIdx.x / warp_size % consumers;
  const auto row = [&](unsigned i) { return consumer * half_tile + i * warp_size + lane(); };
  std::uint32_t next_points[] = {work.point(0, row(0)), work.point(0, row(1))};
  std::uint32_t later_points[] = {work.point(1, row(0)), work.point(1, row(1))};
  PointMeasure next_measures[] = {in.measures[next_points[0]], in.measures[next_points[1]]};
#pragma unroll 1
  for (unsigned round = 0; work.has(round); ++round) {
    const std::uint32_t points[] = {next_points[0], next_points[1]};
    const PointMeasure measures[] = {next_measures[0], next_measures[1]};
    for (unsigned i = 0; i < 2; ++i) next_points[i] = later_points[i];
    for (unsigned i = 0; i < 2; ++i) next_measures[i] = in.measures[next_points[i]];
    for (unsigned i = 0; i < 2; ++i) later_points[i] = work.point(round + 2, row(i));

    shared.table_is_full[consumer].wait_for(round);
    const Shortlists lists[] = {shared.table.take(lane()), shared.table.take(warp_size + lane())};
    arrive_together(shared.table_is_free[(consumer + 1) % consumers]);
    const Verdict verdicts[] = {judge(lists[0], measures[0], in, extremes), judge(lists[1], measures[1], in, extremes)};
    for (unsigned i = 0; i < 2; ++i) {
      if (work.has(round, row(i))) verdicts[i].write(in.results, points[i]);
    }
  }
}

template <unsigned tile_slots>
__global__ __launch_bounds__(block_size, 1) void find_candidates(const __grid_constant__ Matrices matrices,
                                                                 const __grid_constant__ Operands<__half> in) {
  extern __shared__ __align__(1024) unsigned char bytes[];  // the swizzle repeats every 1024
  auto& shared = *reinterpret_cast<Shared<tile_slots>*>(bytes);
  const Work work(in);
  if (threadIdx.x < shared.stages) {
    shared.is_full[threadIdx.x].set_up(Producer<tile_slots>::arrivals);
    shared.is_free[threadIdx.x].set_up(consumers * warpgroup / warp_size);
  }
  if (threadIdx.x < consumers) {
    shared.table_is_full[threadIdx.x].set_up(warpgroup / warp_size);
    shared.table_is_free[threadIdx.x].set_up(1);
  }
  __syncthreads();  // nobody uses a barrier before it is set up
  if (!work.has(0)) return;
  if (threadIdx.x / warpgroup < consumers) {
    raise_registers_to<176>();
    Consumer<tile_slots>(shared, in).run(work);
  } else {
    lower_registers_to<152>();
    if (threadIdx.x % warpgroup < producer_threads) {
      Producer<tile_slots>(shared, matrices, in).run(work);
    } else {
      judge_all(shared, in, work);
    }
  }
}

template <unsigned tile_slots>
Product<__half> product_with(Shape shape, const Workspace& gpu) {
  constexpr std::size_t bytes = sizeof(Shared<tile_slots>);
  CUDA_CHECK(cudaFuncSetAttribute(find_candidates<tile_slots>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
  const unsigned blocks =
      std::min(gpu.blocks_for(shape.n, tile_points), static_cast<unsigned>(gpu.properties().multiProcessorCount));
  const auto launch = [=](const Operands<__half>& in, cudaStream_t stream) {
    const Matrices matrices{in_boxes(in.points, shape.n, in.width, tile_points),
                            in_boxes(in.centroids, in.centroid_slots, in.width, tile_slots)};
    find_candidates<tile_slots><<<blocks, block_size, bytes, stream>>>(matrices, in);
  };
  return {{/*rows=*/1, depth / 2}, tile_slots, launch};
}

}  // namespace

// The wider tile loads less for each score, but may have more spare slots.
Product<__half> product(Shape shape, const Workspace& gpu) {
  const std::size_t narrow_tiles = gpulab::divide_up(shape.k, 128);
  return narrow_tiles == 1 || narrow_tiles == 3 ? product_with<128>(shape, gpu) : product_with<256>(shape, gpu);
}

}  // namespace kmeans::cuda::hopper
