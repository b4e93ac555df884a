// The probe of expert/few_dims.hpp, and the methods that it picks among.
#include "cuda/expert/few_dims.hpp"

#include <memory>
#include <numeric>

#include "expert/cell_tree.hpp"
#include "point.cuh"
#include "totals.cuh"

namespace kmeans::cuda {

Plan graph_without_transfers(const Job& job, Workspace& gpu);
Plan movers(const Job& job, Workspace& gpu);
Plan cells(const Job& job, Workspace& gpu);

namespace {

constexpr unsigned probe_threads = 1024;

// A block for each query. Floats that are not negative have the same order as their bits.
__global__ void __launch_bounds__(probe_threads)
    count_candidates(Shape shape, const float* __restrict__ points, Probe probe, std::uint32_t* counts) {
  __shared__ unsigned radii[2];  // of a cluster, and of a cell
  __shared__ unsigned count;
  const auto sample = [&](unsigned number) {
    return Point<greatest_width>::load(shape, points, sample_row(number, shape.n));
  };
  const auto query = sample(blockIdx.x);
  const auto distance_to = [&](unsigned other) {
    return sqrtf(squared_distance(query, sample(Probe::queries + other)));
  };
  if (threadIdx.x == 0) radii[0] = radii[1] = __float_as_uint(infinity);
  if (threadIdx.x == 0) count = 0;
  __syncthreads();  // nobody lowers a radius before that
  for (unsigned other = threadIdx.x; other < max(probe.centroids, probe.cells); other += probe_threads) {
    const unsigned distance = __float_as_uint(distance_to(other));
    if (other < probe.centroids) atomicMin(&radii[0], distance);
    if (other < probe.cells) atomicMin(&radii[1], distance);
  }
  __syncthreads();  // every thread needs both
  const float reach = __uint_as_float(radii[0]) + Probe::cell_radii * __uint_as_float(radii[1]);
  for (unsigned other = threadIdx.x; other < probe.centroids; other += probe_threads) {
    if (distance_to(other) < reach) atomicAdd(&count, 1U);
  }
  __syncthreads();  // the count is complete
  if (threadIdx.x == 0) counts[blockIdx.x] = max(count, 1U);
}

RunProbe plan_probe(const Job& job, Workspace& gpu, Probe probe) {
  auto* counts = gpu.scratch<std::uint32_t>(Probe::queries);
  const std::shared_ptr<void> pinned = gpulab::cuda::make_pinned_memory(Probe::queries * sizeof(std::uint32_t));
  return [=, stream = gpu.stream()] {
    auto* on_host = static_cast<std::uint32_t*>(pinned.get());
    count_candidates<<<Probe::queries, probe_threads, 0, stream>>>(job.shape, job.points, probe, counts);
    copy(on_host, counts, Probe::queries, stream);
    CUDA_CHECK(cudaStreamSynchronize(stream));
    return std::reduce(on_host, on_host + Probe::queries);
  };
}

}  // namespace

Plan pick_for_few_dims(const Job& job, Workspace& gpu, const Method& product, bool has_tensor_cores) {
  const FewDimsMethods methods{.plain = {"graph", [&] { return graph_without_transfers(job, gpu); }},
                               .movers = {"movers", [&] { return movers(job, gpu); }},
                               .cells = {"cells", [&] { return cells(job, gpu); }},
                               .product = product,
                               .traits = {.has_tensor_cores = has_tensor_cores},
                               .plan_probe = [&](Probe probe) { return plan_probe(job, gpu, probe); }};
  return pick_among(methods, job.shape, job.stopping, gpu);
}

}  // namespace kmeans::cuda
