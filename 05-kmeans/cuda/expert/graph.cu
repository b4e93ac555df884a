// Expert step `graph`: the whole pipeline as CUDA graphs, with the convergence test on the device.
//
// The work is fused.cu's. task_graph.hpp says what must wait for what, and progress.hpp how the device knows when to
// stop; device_loop.cuh has its CUDA side. Each phase is put into streams once, while CUDA takes notes. From then on a
// batch of iterations costs the host one call and one wait.
//
// Still slow because: every point is assigned and summed afresh, though soon hardly any moves. See movers.cu.
#include <map>
#include <string>

#include "device_loop.cuh"
#include "expert/task_graph.hpp"
#include "fused_pass.cuh"

namespace kmeans::cuda {
namespace {

template <unsigned known_dims>
__global__ void __launch_bounds__(threads)
    cluster(Shape shape, const float* points, const float* centroids, std::uint32_t* labels, Totals totals,
            unsigned copies, Progress* progress) {
  if (progress->iterations > 0) return;
  const LaneSums<known_dims> sums(shape, totals, copies);
  const bool has_changed = assign_and_sum(shape, points, centroids, labels, sums);
  sums.finish();
  report_assignment(progress, has_changed);
}

// What each task of task_graph.hpp does.
using Tasks = std::map<std::string, Enqueue>;
using Stream = cudaStream_t;

Tasks define_tasks(const Job& job, Workspace& gpu, const DeviceLoop& loop) {
  const Shape shape = job.shape;
  const std::size_t values = shape.centroid_values();
  const Totals totals = loop.totals;
  const LaneRoom room(shape, gpu.properties().sharedMemPerBlock);
  const auto kernel = for_dims(shape.dims, []<unsigned dims>() { return cluster<dims>; });
  const unsigned point_blocks =
      lasting_blocks(kernel, room, gpu.blocks_for(shape.n, threads * own_points(shape.dims)), gpu);

  Tasks tasks;
  tasks["zero_reach"] = [=](Stream s) { loop.scales.zero_reach(s); };
  tasks["measure_reach"] = [=](Stream s) { loop.scales.measure_reach(s); };
  tasks["choose_scales"] = [=](Stream s) { loop.scales.choose(s); };
  tasks["first_centroids"] = [=](Stream s) { copy(job.centroids, job.start, values, s); };
  tasks["zero_labels"] = [=](Stream s) { zero(job.labels, shape.n, s); };
  tasks["zero_progress"] = [=](Stream s) { zero(loop.progress, 1, s); };
  tasks["zero_sums"] = [=](Stream s) { zero(totals.sums, values, s); };
  tasks["zero_counts"] = [=](Stream s) { zero(totals.counts, shape.k, s); };
  tasks["cluster"] = [=](Stream s) {
    kernel<<<point_blocks, threads, room.bytes, s>>>(shape, job.points, job.centroids, job.labels, totals, room.copies,
                                                     loop.progress);
  };
  tasks["new_centroid"] = [=, &gpu](Stream s) { loop.launch_new_centroid(job, gpu, s); };
  tasks["copy_progress"] = [=](Stream s) { loop.copy_progress(s); };
  return tasks;
}

Tasks define_transfers(const Job& job, Workspace& gpu) {
  const Shape shape = job.shape;
  const std::size_t values = shape.centroid_values();
  // Only copies from and to pinned memory can run beside each other.
  const float* points = gpu.pinned_input(*job.host_points);
  const float* start = gpu.pinned_input(*job.host_start);
  std::uint32_t* labels = gpu.pinned_output(job.host_answer->labels);
  float* centroids = gpu.pinned_output(job.host_answer->centroids);

  Tasks tasks;
  tasks["copy_points"] = [=](Stream s) { copy(const_cast<float*>(job.points), points, job.host_points->size(), s); };
  tasks["copy_start"] = [=](Stream s) { copy(const_cast<float*>(job.start), start, values, s); };
  tasks["copy_labels"] = [=](Stream s) { copy(labels, job.labels, shape.n, s); };
  tasks["copy_centroids"] = [=](Stream s) { copy(centroids, job.centroids, values, s); };
  return tasks;
}

// A stream is a chain, so each branch needs its own. An edge from one to another is an event.
void enqueue_phase(const Phase& phase, const Tasks& tasks, cudaStream_t origin, Workspace& gpu) {
  const gpulab::cuda::Event begun = gpulab::cuda::make_event();
  CUDA_CHECK(cudaEventRecord(begun.get(), origin));
  std::vector<cudaStream_t> branches{origin};
  std::map<std::string, gpulab::cuda::Event> ended;
  for (const Task& task : phase.tasks) {
    const std::size_t branch = phase.branch_of(task.name);
    if (branch == branches.size()) {
      branches.push_back(gpu.stream());
      CUDA_CHECK(cudaStreamWaitEvent(branches[branch], begun.get()));
    }
    for (const std::string& earlier : task.after) {
      CUDA_CHECK(cudaStreamWaitEvent(branches[branch], ended.at(earlier).get()));
    }
    tasks.at(task.name)(branches[branch]);
    ended[task.name] = gpulab::cuda::make_event();
    CUDA_CHECK(cudaEventRecord(ended[task.name].get(), branches[branch]));
  }
  for (const std::string& last : phase.last_tasks()) CUDA_CHECK(cudaStreamWaitEvent(origin, ended.at(last).get()));
}

gpulab::Action record_phase(const Phase& phase, const Tasks& tasks, const DeviceLoop& loop, Workspace& gpu) {
  return record(loop.stream, [&](Stream stream) { enqueue_phase(phase, tasks, stream, gpu); });
}

// The phases between the transfers.
gpulab::Action record_compute(const Job& job, Workspace& gpu, const DeviceLoop& loop) {
  const TaskGraph phases(job.stopping);
  const Tasks tasks = define_tasks(job, gpu, loop);
  const gpulab::Action prepare = record_phase(phases.prepare, tasks, loop, gpu);
  const gpulab::Action batch = record(loop.stream, [&](Stream stream) {
    for (std::uint32_t i = 0; i < phases.batch; ++i) enqueue_phase(phases.update_means, tasks, stream, gpu);
    enqueue_phase(phases.poll, tasks, stream, gpu);
  });
  return [=] {
    prepare();
    *job.iterations = loop.run(batch);
    loop.scales.require_fine_enough(loop.stream);
  };
}

}  // namespace

Plan graph(const Job& job, Workspace& gpu) {
  const TaskGraph phases(job.stopping);
  const DeviceLoop loop(job, gpu);
  const Tasks transfers = define_transfers(job, gpu);
  const gpulab::Action h2d = record_phase(phases.h2d, transfers, loop, gpu);
  const gpulab::Action compute = record_compute(job, gpu, loop);
  const gpulab::Action d2h = record_phase(phases.d2h, transfers, loop, gpu);
  return {compute, [=] {
            h2d();
            compute();
            d2h();
          }};
}

// For `auto`, which may have to run another method after it.
Plan graph_without_transfers(const Job& job, Workspace& gpu) {
  return {record_compute(job, gpu, DeviceLoop(job, gpu))};
}

}  // namespace kmeans::cuda
