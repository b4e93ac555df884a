// The two warps of product.cu that fill the ring. Each looks after one consumer's points.
#pragma once

#include "ring.cuh"

namespace kmeans::cuda::hopper {

// The tensor memory accelerator cannot gather rows from a list. But each thread can start small copies of its own.
inline __device__ void start_copy(float* to, const float* from) {
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(in_shared(to)), "l"(from) : "memory");
}

// 16 bytes, to the place that in_shared() gave. The address is worked out here, or the compiler would keep every row's
// offset in two registers.
inline __device__ void start_copy_from_row(unsigned to, const void* in_first_row, unsigned row, unsigned row_bytes) {
  asm volatile("{ .reg .b64 from; mad.wide.u32 from, %2, %3, %1; cp.async.cg.shared.global [%0], [from], 16; }"
               :
               : "r"(to), "l"(in_first_row), "r"(row), "r"(row_bytes)
               : "memory");
}

// It counts as this thread's arrival, once all the copies that it has started are done.
inline __device__ void arrive_after_copies(Barrier& barrier) {
  asm volatile("cp.async.mbarrier.arrive.noinc.shared::cta.b64 [%0];" ::"r"(in_shared(&barrier)) : "memory");
}

inline __device__ void wait_for_copies() { asm volatile("cp.async.wait_all;" ::: "memory"); }

struct Matrices {
  CUtensorMap points;
  CUtensorMap centroids;
};

inline constexpr unsigned producer_threads = consumers * warp_size;

template <unsigned tile_slots>
class Producer {
 public:
  // Each thread's own copies, the box of centroids, and the box of points.
  static constexpr unsigned arrivals = producer_threads + 2;

  __device__ Producer(Shared<tile_slots>& shared, const Matrices& matrices, const Operands<__half>& in)
      : shared_(shared), matrices_(matrices), in_(in) {}

  // It reads the list for several rounds at once, since a round can take less time than a load.
  __device__ void run(const Work& work) {
    constexpr unsigned at_once = 4;
    uint2 ahead[at_once] = {};
    for (unsigned round = 0; work.has(round); ++round) {
      for (unsigned i = 0; i + 1 < at_once; ++i) ahead[i] = ahead[i + 1];
      for (unsigned i = 0; i < at_once && round % at_once == 0; ++i)
        ahead[i] = {work.point(round + i, own_row(0)), work.point(round + i, own_row(1))};
      const std::uint32_t own[] = {ahead[0].x, ahead[0].y};
      work.takes_all() ? copy_tile(own, Work::first_place(round)) : gather_tile(own);
    }
    wait_for_copies();
  }

 private:
  static constexpr unsigned stages = Shared<tile_slots>::stages;
  using Stage = Shared<tile_slots>::Stage;

  static __device__ unsigned first_row() { return threadIdx.x % producer_threads / warp_size * half_tile; }
  static __device__ unsigned own_row(unsigned i) { return first_row() + i * warp_size + lane(); }

  __device__ void copy_tile(const std::uint32_t (&own)[2], unsigned first_point) {
    fill_stages(own, [&](Stage& stage, std::uint32_t first, Barrier& is_full) {
      if (own_row(0) != half_tile) return;
      is_full.arrive_and_expect(sizeof(stage.points));
      load_box(stage.points, matrices_.points, first_point, first, is_full);
    });
  }

  // Eight lanes copy one row, and swizzle its parts as load_box() would. That repeats every eight rows, which is every
  // second copy.
  __device__ void gather_tile(const std::uint32_t (&own)[2]) {
    constexpr unsigned copies = half_tile * parts_a_row / warp_size;
    const unsigned part = lane() % parts_a_row;
    const auto row_of = [](unsigned copy) { return copy * (warp_size / parts_a_row) + lane() / parts_a_row; };
    std::uint32_t points[copies];
#pragma unroll
    for (unsigned copy = 0; copy < copies; ++copy)
      points[copy] = __shfl_sync(0xFFFFFFFF, own[copy / parts_a_row], static_cast<int>(row_of(copy) % warp_size));
    fill_stages(own, [&](Stage& stage, std::uint32_t first, Barrier& is_full) {
      if (own_row(0) == half_tile) is_full.arrive();
      const std::uint32_t d = first + part * (depth / parts_a_row);
      if (d >= in_.width) return;
      unsigned places[2];
      for (unsigned i = 0; i < 2; ++i) places[i] = in_shared(&stage.points[first_row() + row_of(i)][part ^ row_of(i)]);
#pragma unroll
      for (unsigned copy = 0; copy < copies; ++copy) {
        start_copy_from_row(places[copy % 2] + copy / 2 * 8 * unsigned{sizeof(stage.points[0])}, in_.points + d,
                            points[copy], in_.width * unsigned{sizeof(__half)});
      }
    });
  }

  // All those of one round.
  template <class LoadPoints>
  __device__ void fill_stages(const std::uint32_t (&own)[2], const LoadPoints& load_points) {
#pragma unroll 1
    for (std::uint32_t first_slot = 0; first_slot < in_.centroid_slots; first_slot += tile_slots) {
#pragma unroll 1
      for (std::uint32_t first = 0; first < in_.width; first += depth, ++turn_) {
        Barrier& is_full = shared_.is_full[turn_ % stages];
        shared_.is_free[turn_ % stages].wait_for(turn_ / stages - 1);
        if (own_row(0) == 0) load_centroids(first_slot, first);
        load_points(shared_.ring[turn_ % stages], first, is_full);
        for (unsigned i = 0; i < 2 && first == 0; ++i)
          start_copy(&shared_.half_norms[turn_ % stages].of_points[own_row(i)], &in_.measures[own[i]].half_norm);
        arrive_after_copies(is_full);
      }
    }
  }

  __device__ void load_centroids(std::uint32_t first_slot, std::uint32_t first) {
    auto& rows = shared_.ring[turn_ % stages].centroids;
    auto& norm_rows = shared_.half_norms[turn_ % stages].of_centroids;
    Barrier& is_full = shared_.is_full[turn_ % stages];
    is_full.arrive_and_expect(sizeof(rows) + (first == 0 ? sizeof(norm_rows) : 0));
    load_box(rows, matrices_.centroids, first_slot, first, is_full);
    if (first == 0) load_bytes(norm_rows, in_.norm_rows + first_slot, sizeof(norm_rows), is_full);
  }

  Shared<tile_slots>& shared_;
  const Matrices& matrices_;
  const Operands<__half>& in_;
  unsigned turn_ = 0;  // the stages that it has filled
};

}  // namespace kmeans::cuda::hopper
