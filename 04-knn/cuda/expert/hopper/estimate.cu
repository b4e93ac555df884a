// A block has a warpgroup for each job. One thread of the producer asks for tiles of 256 points. Each of two or three
// consumers multiplies them with 64 queries of its own, and then looks through the estimates for each group's top two.
//
// The tensor cores would be idle while all of them look. So the consumers take turns to begin a tile, and one multiplies
// while the others look.
#include "cuda/check.hpp"
#include "cuda/expert/top_two.cuh"
#include "cuda/hopper/products.cuh"
#include "estimate.hpp"

namespace knn::cuda::hopper {
namespace {

using namespace gpulab::cuda::hopper;

constexpr unsigned most_consumers = 3;
constexpr unsigned warpgroup_warps = warpgroup / warp_size;
constexpr unsigned most_stages = 12;
constexpr unsigned most_stage_slabs = 4;
constexpr unsigned query_slab_bytes = tile_queries * half_slab * sizeof(__half);
constexpr unsigned point_slab_bytes = tile_points * half_slab * sizeof(__half);

// The tiles follow these in shared memory: the ring's points, and then each consumer's queries or its ring of them.
struct alignas(1024) Barriers {
  Barrier is_full[most_stages];
  Barrier is_free[most_stages];
  Barrier has_queries;
  Barrier has_turn[most_consumers];
};

struct Arguments {
  Layout layout;
  HalfRows queries;
  HalfRows points;
  Round round;
  Estimates estimates;
  Ring ring;
  std::uint32_t block_tiles;
};

// Blocks that follow each other meet the same points.
struct Block {
  __device__ Block(const Arguments& arguments, unsigned char* shared)
      : in(arguments),
        barriers(*reinterpret_cast<Barriers*>(shared)),
        points(shared + sizeof(Barriers)),
        query_block(blockIdx.x % in.round.blocks),
        first_tile(blockIdx.x / in.round.blocks * in.block_tiles),
        tiles(min(in.block_tiles, in.layout.point_slots() / tile_points - first_tile)) {}

  __device__ unsigned char* queries(unsigned index) const {
    const std::uint32_t ring_slabs = in.ring.stages * in.ring.stage_slabs;
    const std::uint32_t query_slabs = in.ring.holds_queries ? in.queries.slabs : ring_slabs;
    return points + (ring_slabs * point_slab_bytes + index * query_slabs * query_slab_bytes);
  }

  const Arguments& in;
  Barriers& barriers;
  unsigned char* points;
  std::uint32_t query_block;
  std::uint32_t first_tile;
  std::uint32_t tiles;
};

struct PlaceInRing {
  __device__ void move_on(const Ring& ring) {
    if (++stage < ring.stages) return;
    stage = 0;
    ++lap;
  }

  unsigned stage = 0;
  unsigned lap = 0;
};

// Copies some slabs of every consumer's queries.
__device__ void load_queries(const Block& block, std::uint32_t slab, std::uint32_t count, std::uint32_t to_slab, Barrier& arrival) {
  const Arguments& in = block.in;
#pragma unroll 1
  for (unsigned consumer = 0; consumer < in.ring.consumers; ++consumer) {
    const std::size_t tile = (in.round.first_block + block.query_block) * in.ring.consumers + consumer;
    load_bytes(block.queries(consumer) + std::size_t{to_slab} * query_slab_bytes,
               in.queries.halves + (tile * in.queries.slabs + slab) * tile_queries * half_slab, count * query_slab_bytes, arrival);
  }
}

__device__ void produce(const Block& block) {
  const Arguments& in = block.in;
  const Ring& ring = in.ring;
  const std::uint32_t slabs = in.points.slabs;
  const std::size_t first_tile =
      std::size_t{in.round.chunk_of(block.query_block)} * (in.layout.point_slots() / tile_points) + block.first_tile;
  const auto* points = reinterpret_cast<const unsigned char*>(in.points.halves) + first_tile * slabs * point_slab_bytes;
  const std::uint32_t slab_bytes = point_slab_bytes + (ring.holds_queries ? 0 : ring.consumers * query_slab_bytes);
  if (ring.holds_queries) {
    block.barriers.has_queries.arrive_and_expect(ring.consumers * slabs * query_slab_bytes);
    load_queries(block, 0, slabs, 0, block.barriers.has_queries);
  }
  PlaceInRing place;
  for (std::uint32_t tile = 0; tile < block.tiles; ++tile) {
    for (std::uint32_t slab = 0; slab < slabs; slab += ring.stage_slabs, place.move_on(ring)) {
      const std::uint32_t count = min(ring.stage_slabs, slabs - slab);
      const std::uint32_t slab_in_ring = place.stage * ring.stage_slabs;
      Barrier& is_full = block.barriers.is_full[place.stage];
      block.barriers.is_free[place.stage].wait_for(place.lap - 1);
      is_full.arrive_and_expect(count * slab_bytes);
      load_bytes(block.points + std::size_t{slab_in_ring} * point_slab_bytes, points, count * point_slab_bytes, is_full);
      if (!ring.holds_queries) load_queries(block, slab, count, slab_in_ring, is_full);
      points += std::size_t{count} * point_slab_bytes;
    }
  }
}

// A third consumer hides more of the looking, which matters where the product is short.
constexpr unsigned consumers_for(std::uint32_t run_size) { return run_size == 1 ? 2 : most_consumers; }

template <unsigned run_size>
class Consumer {
 public:
  // The shuffle shows the compiler that the whole warp has one index, which lets it keep addresses out of the lanes.
  __device__ explicit Consumer(const Block& block)
      : block_(block), in_(block.in), index_(__shfl_sync(0xFFFFFFFF, threadIdx.x / warpgroup, 0)) {
    const unsigned lane = threadIdx.x % warp_size;
    const std::size_t query = std::size_t{block.query_block} * in_.round.block_queries + threadIdx.x / warp_size * 16 + lane / 4;
    place_ = query * in_.layout.groups.count + block.first_tile * tile_points / in_.layout.groups.size() + lane % 4;
  }

  __device__ void run() {
    if (in_.ring.holds_queries) block_.barriers.has_queries.wait_for(0);
    for (std::uint32_t tile = 0; tile < block_.tiles; ++tile) {
      Sums sums;
      block_.barriers.has_turn[index_].wait_for(index_ == 0 ? tile - 1 : tile);
      multiply(sums);
      look_through(sums);
    }
  }

 private:
  // One instruction's operands must fit in the registers that a thread starts with. With four warpgroups those are too
  // few for a whole tile, so it goes in two pieces.
  static constexpr unsigned consumers = consumers_for(run_size);
  static constexpr unsigned pieces = consumers == 2 ? 1 : 2;
  static constexpr unsigned piece_sums = tile_queries * tile_points / warpgroup / pieces;
  using Sums = float[pieces][piece_sums];

  __device__ static void arrive_as_warp(Barrier& barrier) {
    if (threadIdx.x % warp_size == 0) barrier.arrive();
  }

  // The compiler lets products run on only if their batch has no loop in it, so there is a copy for each count.
  template <unsigned most = most_stage_slabs>
  __device__ static void start_batch(Sums& sums, std::uint64_t queries, std::uint64_t points, std::uint32_t count, bool adds_to_sums) {
    if constexpr (most > 1) {
      if (count < most) return start_batch<most - 1>(sums, queries, points, count, adds_to_sums);
    }
    begin_products();
#pragma unroll
    for (unsigned slab = 0; slab < most; ++slab) {
#pragma unroll
      for (unsigned piece = 0; piece < pieces; ++piece) {
        start_product(sums[piece], further_on(queries, slab * query_slab_bytes),
                      further_on(points, (slab * pieces + piece) * (point_slab_bytes / pieces)), adds_to_sums || slab > 0);
      }
    }
    end_products();
  }

  // One stage's products are always left running, so that the tensor cores have the next before they finish those.
  __device__ void multiply(Sums& sums) {
    const Ring& ring = in_.ring;
    Barriers& barriers = block_.barriers;
    const std::uint32_t slabs = in_.points.slabs;
    const std::uint64_t queries = describe_unswizzled(block_.queries(index_));
    const std::uint64_t points = describe_unswizzled(block_.points);
    unsigned last_stage = 0;
    std::uint32_t slab = 0;
    std::uint32_t step = 0;
#pragma unroll 1
    do {
      const std::uint32_t slab_in_ring = in_ring_.stage * ring.stage_slabs;
      barriers.is_full[in_ring_.stage].wait_for(in_ring_.lap);
      if (++step == ring.lead)
 arrive_as_warp(barriers.has_turn[index_ + 1 < consumers ? index_ + 1 : 0]);
      start_batch(sums, further_on(queries, (ring.holds_queries ? slab : slab_in_ring) * query_slab_bytes),
                  further_on(points, slab_in_ring * point_slab_bytes), min(ring.stage_slabs, slabs - slab), slab > 0);
      wait_for_products<1>();
      if (slab > 0) arrive_as_warp(barriers.is_free[last_stage]);
      last_stage = in_ring_.stage;
      in_ring_.move_on(ring);
      slab += ring.stage_slabs;
    } while (slab < slabs);
    for (auto& piece : sums) wait_for_sums<0>(piece);
    arrive_as_warp(barriers.is_free[last_stage]);
  }

  // A thread has 64 points for each of two queries. A group may end after any 16 of them.
  __device__ void look_through(const Sums& sums) {
    constexpr unsigned part_size = 16;
    const Groups& groups = in_.layout.groups;
#pragma unroll
    for (unsigned part = 0; part < 64 / part_size; ++part) {
#pragma unroll
      for (unsigned q = 0; q < 2; ++q) {
        float estimates[part_size];
#pragma unroll
        for (unsigned i = 0; i < part_size; ++i) {
          const unsigned sum = 2 * part * part_size + i / 2 * 4 + 2 * q + i % 2;
          estimates[i] = sums[sum / piece_sums][sum % piece_sums];
        }
        nearest_[q].add(estimates, tag_, groups.tag_mask());
      }
      tag_ += part_size / run_size;
      if (tag_ > groups.tag_mask()) [[unlikely]] end_groups();
    }
  }

  __device__ void end_groups() {
    const Groups& groups = in_.layout.groups;
    nearest_[0].store(in_.estimates, place_, groups.tag_mask());
    nearest_[1].store(in_.estimates, place_ + std::size_t{8} * groups.count, groups.tag_mask());
    place_ += 4;
    tag_ = 0;
  }

  const Block& block_;
  const Arguments& in_;
  unsigned index_;
  PlaceInRing in_ring_;
  TopTwo<run_size> nearest_[2];
  int tag_ = 0;
  std::size_t place_;  // of the first query's estimates for the present group
};

template <unsigned run_size>
__global__ void __launch_bounds__((consumers_for(run_size) + 1) * warpgroup, 1) estimate_groups(const __grid_constant__ Arguments in) {
  constexpr unsigned consumers = consumers_for(run_size);
  extern __shared__ __align__(1024) unsigned char shared[];
  const Block block(in, shared);
  if (threadIdx.x < most_stages) {
    block.barriers.is_full[threadIdx.x].set_up(1);
    block.barriers.is_free[threadIdx.x].set_up(consumers * warpgroup_warps);
  }
  if (threadIdx.x < consumers) block.barriers.has_turn[threadIdx.x].set_up(warpgroup_warps);
  if (threadIdx.x == 0) block.barriers.has_queries.set_up(1);
  __syncthreads();  // the barriers are set up before anyone uses them
  if (threadIdx.x / warpgroup == consumers) {
    lower_registers_to<32>();
    if (threadIdx.x % warpgroup == 0) produce(block);
  } else {
    raise_registers_to<consumers == 2 ? 232 : 160>();
    Consumer<run_size>(block).run();
  }
}

auto kernel_for(std::uint32_t run_size) {
  if (run_size == 1) return estimate_groups<1>;
  if (run_size == 2) return estimate_groups<2>;
  return run_size == 4 ? estimate_groups<4> : estimate_groups<8>;
}

Layout layout_for(const Search& search) {
  const std::uint32_t run_size = run_size_for(slabs_for(search));
  return half_layout(search, consumers_for(run_size) * tile_queries, tile_points, run_size);
}

// The queries stay if they leave the ring half of the memory.
Ring plan_ring(std::uint32_t consumers, std::uint32_t slabs, std::size_t shared_bytes) {
  const std::size_t room = shared_bytes - sizeof(Barriers);
  const std::size_t query_bytes = std::size_t{consumers} * query_slab_bytes;
  const bool holds_queries = slabs * query_bytes <= room / 2;
  const std::size_t ring_slabs =
      holds_queries ? (room - slabs * query_bytes) / point_slab_bytes : room / (point_slab_bytes + query_bytes);
  const std::size_t steps = gpulab::divide_up(slabs, std::min<std::size_t>(ring_slabs / 4, most_stage_slabs));
  const std::size_t stage_slabs = gpulab::divide_up(slabs, steps);
  const std::size_t stages = std::min<std::size_t>(ring_slabs / stage_slabs, most_stages);
  return {consumers, static_cast<std::uint32_t>(stages), static_cast<std::uint32_t>(stage_slabs),
          static_cast<std::uint32_t>(std::min<std::size_t>(steps, (stages - 1) / consumers)), holds_queries};
}

// A multiprocessor holds one block at a time, so the blocks run in waves. This finds the share of the points for each
// block with which the last wave ends soonest. Starting a block takes about as long as 40 slabs do.
std::uint32_t tiles_a_block(const Layout& layout, std::uint32_t slabs, std::size_t query_blocks,
                            std::size_t multiprocessors) {
  constexpr std::size_t starting = 40;
  const std::size_t stretches = layout.point_slots() / layout.least_stretch();
  std::size_t best_tiles = 0;
  std::size_t best_time = std::numeric_limits<std::size_t>::max();
  for (std::size_t shares = 1; shares <= std::min(stretches, multiprocessors); ++shares) {
    const std::size_t tiles = gpulab::divide_up(stretches, shares) * (layout.least_stretch() / tile_points);
    const std::size_t time = gpulab::divide_up(query_blocks * shares, multiprocessors) * (tiles * (slabs + 1) + starting);
    if (time >= best_time) continue;
    best_time = time;
    best_tiles = tiles;
  }
  return static_cast<std::uint32_t>(best_tiles);
}

}  // namespace

Launcher::Launcher(const Search& search, const cudaDeviceProp& gpu)
    : layout_(layout_for(search)),
      shared_bytes_(gpu.sharedMemPerBlockOptin),
      ring_(plan_ring(consumers_for(layout_.groups.run_size), slabs_for(search), shared_bytes_)),
      multiprocessors_(static_cast<std::uint32_t>(gpu.multiProcessorCount)) {
  CUDA_CHECK(cudaFuncSetAttribute(kernel_for(layout_.groups.run_size), cudaFuncAttributeMaxDynamicSharedMemorySize,
                                  static_cast<int>(shared_bytes_)));
}

void Launcher::operator()(const HalfRows& queries, const HalfRows& points, const Round& round,
                          const Estimates& estimates) const {
  const std::uint32_t block_tiles = tiles_a_block(layout_, points.slabs, round.blocks, multiprocessors_);
  const auto shares = static_cast<unsigned>(gpulab::divide_up(layout_.point_slots() / tile_points, block_tiles));
  kernel_for(layout_.groups.run_size)<<<round.blocks * shares, (ring_.consumers + 1) * warpgroup, shared_bytes_>>>(
      Arguments{layout_, queries, points, round, estimates, ring_, block_tiles});
}

}  // namespace knn::cuda::hopper
