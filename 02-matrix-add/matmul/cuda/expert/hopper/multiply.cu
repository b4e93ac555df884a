// The ring of tensor_pipeline.cu, with a warpgroup for each job. One thread of the producer asks for whole tiles, and
// two consumers multiply them. They meet only at the stages' barriers.
//
// Two blocks that lie one above the other need the same tiles of b. They form a cluster, and each fetches half of those
// for both. A cluster stays until all tiles are done, so that the ring never runs empty between two of them.
#include "cuda/check.hpp"
#include "cuda/hopper/boxes.hpp"
#include "cuda/hopper/products.cuh"
#include "harness/workspace.hpp"
#include "multiply.hpp"

namespace matmul::cuda::hopper {
namespace {

using namespace gpulab::cuda::hopper;

constexpr unsigned tile_rows = 128;
constexpr unsigned tile_cols = 256;
constexpr unsigned depth = 64;
constexpr unsigned stages = 4;
constexpr unsigned cluster_size = 2;
constexpr unsigned consumers = 2;
constexpr unsigned block_size = (consumers + 1) * warpgroup;

// A box is at most 128 bytes wide. A warp's 16 rows of c are stored in boxes of 32 columns, 16 cells a lane.
constexpr unsigned b_box_cols = 64;
constexpr unsigned c_box_rows = 16;
constexpr unsigned c_box_cols = 32;
constexpr unsigned c_boxes = tile_cols / c_box_cols;
constexpr std::size_t per_lane = c_box_rows * c_box_cols / 32;

// A thread's share of a warpgroup's 64 by 256 cells.
using Sums = float[128];

struct Stage {
  __half a[tile_rows][depth];
  __half b[tile_cols / b_box_cols][depth][b_box_cols];
};

struct Shared {
  Stage ring[stages];
  float c_box[consumers * warpgroup / 32][2][c_box_rows][c_box_cols];
  Barrier is_full[stages];
  Barrier is_free[stages];
};

struct Matrices {
  CUtensorMap a;
  CUtensorMap b;
  CUtensorMap c;  // only if its rows start at multiples of 16 bytes
};

struct Corner {
  unsigned top;
  unsigned left;
};

__host__ __device__ unsigned clusters_down(unsigned rows) { return (rows - 1) / (cluster_size * tile_rows) + 1; }
__host__ __device__ unsigned tiles_across(unsigned cols) { return (cols - 1) / tile_cols + 1; }

// The tiles go in bands, and down each column of a band. Those that run at one time then lie near to a square, and
// share most of what they load through the L2 cache.
template <class Action>
__device__ void for_each_tile(const Operands<__half>& in, const Action& action) {
  constexpr unsigned band_height = 8;
  const unsigned down = clusters_down(in.rows);
  const unsigned across = tiles_across(in.cols);
  for (unsigned index = blockIdx.x / cluster_size; index < down * across; index += gridDim.x / cluster_size) {
    const unsigned above = index / (band_height * across) * band_height;
    const unsigned height = min(band_height, down - above);
    const unsigned in_band = index - above * across;
    const unsigned tile_row = (above + in_band % height) * cluster_size + blockIdx.x % cluster_size;
    action(Corner{tile_row * tile_rows, in_band / height * tile_cols});
  }
}

__device__ void produce(Shared& shared, const Matrices& matrices, const Operands<__half>& in) {
  unsigned turn = 0;
  for_each_tile(in, [&](Corner corner) {
    for (unsigned first = 0; first < in.inner; first += depth, ++turn) {
      Stage& stage = shared.ring[turn % stages];
      Barrier& is_full = shared.is_full[turn % stages];
      shared.is_free[turn % stages].wait_for(turn / stages - 1);
      is_full.arrive_and_expect(sizeof(Stage));
      load_box(stage.a, matrices.a, corner.top, first, is_full);
      for (unsigned box = blockIdx.x % cluster_size; box < tile_cols / b_box_cols; box += cluster_size)
        load_box_for_both(stage.b[box], matrices.b, first, corner.left + box * b_box_cols, is_full);
    }
  });
}

class Consumer {
 public:
  __device__ Consumer(Shared& shared, const Matrices& matrices, const Operands<__half>& in)
      : shared_(shared), matrices_(matrices), in_(in) {}

  // The tensor cores are idle while a finished tile is stored. So most of it is moved to spare registers, and stored a
  // box at a time between the products of the next tile.
  __device__ void run() {
    constexpr unsigned stored_at_once = 3;
    const unsigned steps = (in_.inner + depth - 1) / depth;
    Sums sums;
    float held[(c_boxes - stored_at_once) * per_lane];
    Corner held_corner{in_.rows, 0};  // past the edge, since nothing is held yet
    const auto store_held = [&](unsigned box) { store(&held[(box - stored_at_once) * per_lane], held_corner, box); };

    for_each_tile(in_, [&](Corner corner) {
      unsigned step = 0;
#pragma unroll
      for (unsigned box = stored_at_once; box < c_boxes; ++box) {
        add_stages(sums, step, steps * (box - 1) / c_boxes);
        store_held(box);
      }
      add_stages(sums, step, steps);
      wait_for_sums<0>(sums);
      free_last_stage();
#pragma unroll
      for (unsigned box = 0; box < stored_at_once; ++box) store(&sums[box * per_lane], corner, box);
#pragma unroll
      for (unsigned i = 0; i < sizeof(held) / sizeof(float); ++i) held[i] = sums[stored_at_once * per_lane + i];
      held_corner = corner;
    });
#pragma unroll
    for (unsigned box = stored_at_once; box < c_boxes; ++box) store_held(box);
    wait_for_stores<0>();
  }

 private:
  // One stage's products are always left running, so that the tensor cores have the next before they finish those.
  __device__ void add_stages(Sums& sums, unsigned& step, unsigned end) {
#pragma unroll 1
    for (; step < end; ++step, ++turn_) {
      const Stage& stage = shared_.ring[turn_ % stages];
      const unsigned own_rows = threadIdx.x / warpgroup * (tile_rows / consumers);
      shared_.is_full[turn_ % stages].wait_for(turn_ / stages);
      begin_products();
#pragma unroll
      for (unsigned k = 0; k < depth; k += 16) {
        start_product<SideBySide::columns>(sums, describe(&stage.a[own_rows][k]),
                                           describe(stage.b[0][k], sizeof(stage.b[0])), step > 0 || k > 0);
      }
      end_products();
      wait_for_products<1>();
      if (step > 0) free_last_stage();
    }
  }

  // Both blocks' producers write to the stage, so both must hear.
  __device__ void free_last_stage() {
    const unsigned block = threadIdx.x % warpgroup;
    if (block < cluster_size) shared_.is_free[(turn_ - 1) % stages].arrive_in(block);
  }

  static __device__ unsigned swizzled(unsigned row, unsigned col) { return col ^ (row % 8 * 4); }

  // Through shared memory, where a warp has two boxes: it fills one while the other is being read.
  __device__ void store(const float* cells, Corner corner, unsigned index) {
    const unsigned warp = threadIdx.x / 32;
    const unsigned lane = threadIdx.x % 32;
    const unsigned top = corner.top + warp * c_box_rows;
    const unsigned left = corner.left + index * c_box_cols;
    if (top >= in_.rows) return;
    auto& box = shared_.c_box[warp][index % 2];
    if (lane == 0) wait_for_stores<1>();
    __syncwarp();  // the box is free
#pragma unroll
    for (unsigned i = 0; i < per_lane; i += 2) {
      const unsigned row = lane / 4 + i / 2 % 2 * 8;
      reinterpret_cast<float2&>(box[row][swizzled(row, i / 4 * 8 + lane % 4 * 2)]) = {cells[i], cells[i + 1]};
    }
    show_writes_to_copies();
    __syncwarp();  // the box is whole
    if (in_.cols % 4 == 0) {
      if (lane == 0) store_box(matrices_.c, top, left, box);
    } else if (left + lane < in_.cols) {
#pragma unroll 1
      for (unsigned row = 0; row < min(c_box_rows, in_.rows - top); ++row)
        in_.c[std::size_t{top + row} * in_.cols + left + lane] = box[row][swizzled(row, lane)];
    }
  }

  Shared& shared_;
  const Matrices& matrices_;
  const Operands<__half>& in_;
  unsigned turn_ = 0;  // the stages that it has multiplied, of all tiles
};

__global__ __cluster_dims__(cluster_size, 1, 1)
    __launch_bounds__(block_size, 1) void multiply(const __grid_constant__ Matrices matrices,
                                                   const __grid_constant__ Operands<__half> in) {
  extern __shared__ __align__(1024) unsigned char bytes[];  // the swizzle repeats every 1024
  Shared& shared = *reinterpret_cast<Shared*>(bytes);
  if (threadIdx.x < stages) {
    shared.is_full[threadIdx.x].set_up(1);
    shared.is_free[threadIdx.x].set_up(consumers * cluster_size);
  }
  sync_cluster();  // neither block may use the other's barriers before they are set up
  if (threadIdx.x / warpgroup == consumers) {
    lower_registers_to<24>();
    if (threadIdx.x % warpgroup == 0) produce(shared, matrices, in);
  } else {
    raise_registers_to<240>();
    Consumer(shared, matrices, in).run();
  }
  sync_cluster();  // nor after the other has ended
}

}  // namespace

Launcher::Launcher() {
  CUDA_CHECK(cudaFuncSetAttribute(multiply, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Shared)));
  cudaLaunchConfig_t launch{};
  launch.gridDim = cluster_size;
  launch.blockDim = block_size;
  launch.dynamicSmemBytes = sizeof(Shared);
  int clusters = 0;
  CUDA_CHECK(cudaOccupancyMaxActiveClusters(&clusters, multiply, &launch));
  most_clusters_ = static_cast<unsigned>(clusters);
}

void Launcher::operator()(const Operands<__half>& in) const {
  const Matrices matrices{in_boxes(in.a, in.rows, in.inner, tile_rows), in_boxes(in.b, in.inner, in.b_width, depth),
                          in.cols % 4 == 0 ? in_boxes(in.c, in.rows, in.cols, c_box_rows) : CUtensorMap{}};
  // No more clusters than it takes for the same number of waves. Equal waves keep them in step, so they share more
  // loads.
  const unsigned tiles = clusters_down(in.rows) * tiles_across(in.cols);
  const std::size_t waves = gpulab::divide_up(tiles, most_clusters_);
  const auto blocks = static_cast<unsigned>(gpulab::divide_up(tiles, waves)) * cluster_size;
  multiply<<<blocks, block_size, sizeof(Shared)>>>(matrices, in);
}

}  // namespace matmul::cuda::hopper
