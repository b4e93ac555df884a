// Expert step `fused`: step 6, with eight points for each thread, and for any shape.
//
// The kernel is compiled for up to four dimensions, and once for any other number. A thread holds eight points, and
// loads each centroid once for all. Its parts, in the order to read them:
//
//   totals.cuh                                   step 5's integer sums
//   lane_room.hpp, lane_sums.cuh                 step 6's copies, or fewer of them where 32 do not fit
//   known_dims.hpp, point.cuh, fused_pass.cuh    the pass over the points
//
// Still slow because: on each iteration the GPU idles while the host reads a flag and launches again. See graph.cu.
#include "fused_pass.cuh"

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
  const Scales scales(job, gpu);
  const Totals totals(job, gpu, scales);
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
  return {[=] {
    scales.find(stream);
    copy(job.centroids, job.start, shape.centroid_values(), stream);
    zero(job.labels, shape.n, stream);
    *job.iterations = run_lloyd(job.stopping, assign, update);
    scales.require_fine_enough(stream);
  }};
}

}  // namespace kmeans::cuda
