// The loop of progress.hpp in OpenCL, for `graph` and the expert steps after it.
#pragma once

#include <memory>

#include "expert/progress.hpp"
#include "opencl/expert/totals.hpp"

namespace kmeans::opencl {

class DeviceLoop {
 public:
  DeviceLoop(const Job& job, Workspace& gpu)
      : totals(job, gpu),
        progress(gpu.scratch<Progress>(1)),
        job_(job),
        queue_(gpu.queue()),
        new_centroid_(kernels_of("progress.cl", gpu)("new_centroid")) {}

  void zero_progress(Queue queue) const { zero(queue, progress, sizeof(Progress) / sizeof(cl_uint)); }
  void copy_progress(Queue queue) const {
    CL_CHECK(queue.enqueueReadBuffer(progress, CL_TRUE, 0, sizeof(Progress), seen_.get()));
  }
  void new_centroid(Queue queue) const {
    new_centroid_.on(queue)(grid_for(job_.shape.centroid_values()), job_.shape, job_.stopping.limit,
                            cl_uint{job_.stopping.is_exact}, totals.sums, totals.counts, totals.scales.of_columns,
                            job_.centroids, progress);
  }

  // `enqueue_batch` must end in copy_progress(), which waits. Returns the number of iterations.
  std::uint32_t run(const gpulab::Action& enqueue_batch) const {
    do {
      enqueue_batch();
    } while (seen_->iterations == 0);
    return seen_->iterations;
  }

  // For the steps that keep their totals from one iteration to the next, so that their graphs are plain chains.
  void run_chain(const gpulab::Action& prepare, const gpulab::Action& iterate,
                 const gpulab::Action& finish = nullptr) const {
    totals.scales.find(queue_);
    run_chain_without_scales(prepare, iterate, finish);
  }

  // The same, for a step that finds the scales itself, in `prepare`.
  void run_chain_without_scales(const gpulab::Action& prepare, const gpulab::Action& iterate,
                                const gpulab::Action& finish) const {
    zero_progress(queue_);
    totals.zero_sums(queue_);
    totals.zero_counts(queue_);
    copy_start(queue_, job_);
    prepare();
    *job_.iterations = run([&] {
      for (std::uint32_t i = 0; i < batch_size(job_.stopping); ++i) iterate();
      copy_progress(queue_);
    });
    totals.scales.require_fine_enough(queue_, finish);
  }

  Totals totals;
  cl::Buffer progress;

 private:
  Job job_;
  cl::CommandQueue queue_;
  Kernel new_centroid_;
  std::shared_ptr<Progress> seen_ = std::make_shared<Progress>();
};

}  // namespace kmeans::opencl
