// The loop of progress.hpp in CUDA, for `graph` and the expert steps after it.
#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "expert/progress.hpp"
#include "totals.cuh"

namespace kmeans::cuda {

// For a whole block, as the last thing that a kernel which assigns does.
inline __device__ void report_assignment(Progress* progress, bool has_changed) {
  const bool any_has_changed = __syncthreads_or(has_changed) != 0;
  if (threadIdx.x != 0) return;
  if (blockIdx.x == 0) progress->assignments = progress->updates + 1;
  if (any_has_changed) atomicMax(&progress->last_change, progress->updates + 1);
}

// For every thread, as the first thing that a kernel which moves the centroids does. False once the run has ended.
inline __device__ bool begin_update(Progress* progress, Stopping stopping) {
  const bool is_over = has_ended(*progress, stopping);
  if (thread_index() == 0 && is_over) progress->iterations = min(progress->assignments, stopping.limit);
  if (thread_index() == 0 && !is_over) progress->updates = progress->assignments;
  return !is_over;
}

static __global__ void new_centroid(Shape shape, Stopping stopping, Totals totals, float* centroids,
                                    Progress* progress) {
  if (!begin_update(progress, stopping)) return;
  if (thread_index() < shape.centroid_values()) totals.move_centroid(shape, thread_index(), centroids);
}

// Puts work into a stream.
using Enqueue = std::function<void(cudaStream_t)>;

// Runs `enqueue` once, with the stream only taking notes. Returns what launches all that it noted, with one call.
inline gpulab::Action record(cudaStream_t stream, const Enqueue& enqueue) {
  CUDA_CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  enqueue(stream);
  cudaGraph_t captured = nullptr;
  CUDA_CHECK(cudaStreamEndCapture(stream, &captured));
  const gpulab::cuda::Graph graph(captured);
  cudaGraphExec_t instance = nullptr;
  CUDA_CHECK(cudaGraphInstantiate(&instance, graph.get()));
  const std::shared_ptr<CUgraphExec_st> owner = gpulab::cuda::GraphExec(instance);
  return [=] { CUDA_CHECK(cudaGraphLaunch(owner.get(), stream)); };
}

class DeviceLoop {
 public:
  DeviceLoop(const Job& job, Workspace& gpu)
      : scales(job, gpu),
        totals(job, gpu, scales),
        progress(gpu.scratch<Progress>(1)),
        stream(gpu.stream()),
        on_host_(gpulab::cuda::make_pinned_memory(sizeof(Progress))) {}

  void copy_progress(cudaStream_t into) const { copy(seen(), progress, 1, into); }

  void launch_new_centroid(const Job& job, const Workspace& gpu, cudaStream_t into) const {
    const unsigned blocks = gpu.blocks_for(job.shape.centroid_values(), threads);
    new_centroid<<<blocks, threads, 0, into>>>(job.shape, job.stopping, totals, job.centroids, progress);
  }

  // `launch_batch` must end in copy_progress(). Returns the number of iterations.
  std::uint32_t run(const gpulab::Action& launch_batch) const {
    do {
      launch_batch();
      CUDA_CHECK(cudaStreamSynchronize(stream));
    } while (seen()->iterations == 0);
    return seen()->iterations;
  }

  // For the steps that keep their totals from one iteration to the next, so that their graphs are plain chains.
  Plan chain(const Job& job, const Enqueue& prepare, const Enqueue& iterate, const Enqueue& finish = nullptr) const {
    const auto find_scales_and_prepare = [&](cudaStream_t into) {
      scales.find(into);
      prepare(into);
    };
    return chain_without_scales(job, find_scales_and_prepare, iterate, [finish, *this] {
      if (finish) finish(stream);
      scales.require_fine_enough(stream);
    });
  }

  // The same, for a step that has its own ways to find the scales, in `prepare`, and to test them, in `finish`.
  Plan chain_without_scales(const Job& job, const Enqueue& prepare, const Enqueue& iterate,
                            const gpulab::Action& finish) const {
    const gpulab::Action launch_start = record(stream, [&](cudaStream_t into) {
      zero(progress, 1, into);
      zero(totals.sums, job.shape.centroid_values(), into);
      zero(totals.counts, job.shape.k, into);
      copy(job.centroids, job.start, job.shape.centroid_values(), into);
      prepare(into);
    });
    const auto record_batch = [&](std::uint32_t size) {
      return record(stream, [&](cudaStream_t into) {
        for (std::uint32_t i = 0; i < size; ++i) iterate(into);
        copy_progress(into);
      });
    };
    const gpulab::Action launch_batch = record_batch(batch_size(job.stopping));
    const gpulab::Action launch_first = job.stopping.is_exact ? launch_batch : record_batch(short_batch);
    return {[=, *this] {
      launch_start();
      bool is_first = true;
      *job.iterations = run([&] { std::exchange(is_first, false) ? launch_first() : launch_batch(); });
      finish();
    }};
  }

  Scales scales;
  Totals totals;
  Progress* progress;
  cudaStream_t stream;

 private:
  Progress* seen() const { return static_cast<Progress*>(on_host_.get()); }

  std::shared_ptr<void> on_host_;
};

}  // namespace kmeans::cuda
