// Step 3: assign and sum in one pass, while the point is still in registers. It has three parts, to read in this order:
//
//   fixed_point.hpp, totals.cuh             the sums become integers, which shared memory can add by itself
//   lane_room.hpp, lane_sums.cuh            each lane of a warp gets its own copy of them
//   known_dims.hpp, point.cuh, fused.cuh    the pass, in which a thread holds eight points at a time
//
// Still slow because: on each iteration the GPU idles while the host reads a flag and launches again. See step 4.
#include "fused.cuh"

namespace kmeans::cuda {
namespace {

template <unsigned known_dims>
__global__ void __launch_bounds__(threads)
    cluster(Shape shape, const float* points, const float* centroids, std::uint32_t* labels, Totals totals,
            unsigned copies, unsigned* changed) {
  const LaneSums<known_dims> sums(shape, totals, copies);
  const bool has_changed = assign_and_sum(shape, points, centroids, labels, sums);
  sums.finish();
  if (__syncthreads_or(has_changed) && threadIdx.x == 0) atomicOr(changed, 1U);
}

__global__ void new_centroid(Shape shape, Totals totals, float* centroids) {
  if (thread_index() < shape.centroid_values()) totals.move_centroid(shape, thread_index(), centroids);
}

}  // namespace

Plan fused(const Job& job, Workspace& gpu) {
  const Shape shape = job.shape;
  const Totals totals(job, gpu);
  auto* changed = gpu.scratch<unsigned>(1);
  const LaneRoom room(shape, gpu.properties().sharedMemPerBlock);
  const auto kernel = for_dims(shape.dims, []<unsigned dims>() { return cluster<dims>; });
  const unsigned point_blocks =
      lasting_blocks(kernel, room, gpu.blocks_for(shape.n, threads * own_points(shape.dims)), gpu);
  const unsigned value_blocks = gpu.blocks_for(shape.centroid_values(), threads);
  cudaStream_t stream = gpu.stream();

  const auto assign = [=] {
    zero(changed, 1, stream);
    zero(totals.sums, shape.centroid_values(), stream);
    zero(totals.counts, shape.k, stream);
    kernel<<<point_blocks, threads, room.bytes, stream>>>(shape, job.points, job.centroids, job.labels, totals,
                                                          room.copies, changed);
    unsigned any = 0;
    copy(&any, changed, 1, stream);
    CUDA_CHECK(cudaStreamSynchronize(stream));
    return any != 0;
  };
  const auto update = [=] { new_centroid<<<value_blocks, threads, 0, stream>>>(shape, totals, job.centroids); };
  return {[=, &gpu] {
    find_scales(job, gpu, totals, stream);
    copy(job.centroids, job.start, shape.centroid_values(), stream);
    zero(job.labels, shape.n, stream);
    *job.iterations = run_lloyd(job.stopping, assign, update);
  }};
}

}  // namespace kmeans::cuda
