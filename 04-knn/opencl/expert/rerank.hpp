// Launches rerank.cl, and owns the estimates that it reads.
#pragma once

#include "expert/filter.hpp"
#include "opencl/expert/launch.hpp"

namespace knn::opencl {

inline Machine machine_of(const Workspace& gpu) {
  constexpr std::size_t other_local_bytes = 2048;
  const std::size_t keys = (gpu.device().getInfo<CL_DEVICE_LOCAL_MEM_SIZE>() - other_local_bytes) / sizeof(cl_ulong);
  // Work-groups of more than 256 leave a work-item too few registers on many GPUs.
  const std::size_t largest = std::min<std::size_t>(gpu.device().getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>(), 256);
  return {gpu.resident_groups(256) * 256, static_cast<std::uint32_t>(largest),
          static_cast<std::uint32_t>(std::min<std::size_t>(keys, 4096))};
}

// The macros that groups.cl needs. -w, because PoCL warns of every vector that is wider than the CPU's own.
inline std::string options_for_groups(const Search& search) {
  return define("EUCLIDEAN", search.norm == Norm::euclidean) + define("COUNTS_ONLY", search.counts_only()) +
         define("DIMS", search.dims) + " -w";
}

// Counts are added to by several work-groups.
inline void clear_counts(const Job& job, const cl::CommandQueue& queue) {
  if (job.search.counts_only())
    CL_CHECK(queue.enqueueFillBuffer(job.counts, cl_uint{0}, 0, job.search.query_count() * sizeof(cl_uint)));
}

// Whose estimates a rerank reads.
enum class Source : std::uint8_t { product, exact_tiles };

class Rerank {
 public:
  // Its rounds are sized for `bytes`. `hard` is the list of hard queries, as groups.cl describes it.
  Rerank(const Job& job, const Layout& layout, Source source, cl::Buffer hard, Workspace& gpu, std::size_t bytes)
      : job_(job),
        groups_(layout.groups),
        shape_(job.search, groups_, machine_of(gpu)),
        round_size_(layout, shape_, bytes, gpu.spare_bytes()),
        most_points_(source == Source::product ? most_rescored(job.search, groups_) : layout.point_slots()),
        estimates_(gpu.scratch<cl_int>(round_size_.estimates)),
        lists_(gpu.scratch<cl_ulong>(round_size_.keys)),
        hard_(std::move(hard)),
        kernel_(gpu.kernel("rerank.cl", "rerank", options(source))) {}

  void operator()(const Round& round, const cl::Buffer& query_norms = {}, bool is_given_up = false) const {
    launch(job_, kernel_, Grid(round.slots(), shape_.threads), groups_, round, estimates_, lists_, hard_, query_norms,
           most_points_, cl_uint{is_given_up});
  }

  std::uint32_t round_blocks() const { return round_size_.blocks; }
  const cl::Buffer& estimates() const { return estimates_; }

 private:
  std::string options(Source source) const {
    return options_for_groups(job_.search) + define("IS_EXACT", source != Source::product) +
           define("ITEMS", shape_.threads) + define("BUCKETS", shape_.buckets) + define("LIST_CAPACITY", shape_.capacity) +
           define("IS_LIST_LOCAL", shape_.is_list_shared) + define("QUEUE_LENGTH", RerankShape::queue_length);
  }

  Job job_;
  Groups groups_;
  RerankShape shape_;
  RoundSize round_size_;
  cl_uint most_points_;
  cl::Buffer estimates_;
  cl::Buffer lists_;
  cl::Buffer hard_;
  Kernel kernel_;
};

}  // namespace knn::opencl
