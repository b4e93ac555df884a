// Parts 2 and 3 of expert/groups.hpp: a block for each query scores again what its estimates cannot rule out.
#include "block_list.cuh"
#include "rerank.hpp"
#include "wide_scores.cuh"

namespace knn::cuda {
namespace {

constexpr std::uint32_t queue_length = RerankShape::queue_length;
constexpr std::uint32_t no_run = 0xFFFFFFFF;
constexpr unsigned batch = 8;  // a thread starts this many loads before it looks at the first

struct Arguments {
  Task task;
  Groups groups;
  Round round;
  RerankShape shape;
  Selection selection;
  Doubt doubt;
  Estimates estimates;
  Key* lists;
};

// Groups that wait to be scored, each as the number of its best run.
struct Queue {
  __device__ void push(std::uint32_t run) {
    const std::uint32_t place = atomicAdd(&size, 1U);
    if (place < queue_length) runs[place] = run;
  }

  std::uint32_t size;  // it goes on counting when the queue is full
  std::uint32_t runs[queue_length];
};

struct Queues {
  Queue best_runs;
  Queue other_runs;
};

// One query's groups. All threads make every call. A collector has offer(key), which they also all call.
template <Norm norm>
class Rescorer {
 public:
  __device__ Rescorer(const Arguments& in, std::uint32_t query, Queues& queues)
      : in_(in),
        groups_(in.groups),
        query_(query),
        candidates_(in.task.search.candidates(query)),
        least_(in.estimates.least + std::size_t{blockIdx.x} * groups_.count),
        queues_(queues) {}

  // An estimate that k points reach, with the run that has it. Bucket b is groups b, b + buckets and so on, and only its
  // least estimate takes part. `keys` is the list's.
  __device__ Key kth_estimate(Key* keys) const {
    const std::uint32_t buckets = in_.shape.buckets;
    const std::uint32_t shares = max(buckets, blockDim.x);
    for (std::uint32_t share = threadIdx.x; share < shares; share += blockDim.x) keys[share] = least_in(share, shares);
    if (shares > buckets) {
      __syncthreads();  // several threads share each bucket, and the first gathers what they found
      for (std::uint32_t share = threadIdx.x + buckets; threadIdx.x < buckets && share < shares; share += buckets)
        keys[threadIdx.x] = min(keys[threadIdx.x], keys[share]);
    }
    sort_keys(keys, buckets);
    return in_.task.search.k <= buckets ? keys[in_.task.search.k - 1] : no_key;
  }

  // Scores the runs whose estimates and numbers make keys up to `bound`, unless they hold more than `most_points`.
  template <class Collector>
  __device__ bool score_up_to(Collector& collector, Key bound, std::size_t most_points) {
    // If the queues overflow, it goes through the groups again, in stretches for which they cannot.
    for (std::uint32_t first = 0, stretch = groups_.count; first < groups_.count;) {
      fill_queues(bound, first, min(first + stretch, groups_.count));
      const std::size_t best = queues_.best_runs.size;
      const std::size_t others = queues_.other_runs.size;
      if (best * groups_.run_size + others * groups_.size() > most_points) return false;
      if (best > queue_length) {
        stretch = queue_length;
        continue;
      }
      score_queues(collector);
      first += stretch;
    }
    return true;
  }

 private:
  __device__ std::uint32_t best_run(std::uint32_t group, int estimate) const {
    return static_cast<std::uint32_t>(estimate & groups_.tag_mask()) * groups_.count + group;
  }

  // Calls visit(group, estimate) for groups `first`, `first + stride` and so on, if their estimates are at most `most`.
  template <class Visit>
  __device__ void for_each_below(const int& most, std::uint32_t first, std::uint32_t end, std::uint32_t stride,
                                 const Visit& visit) const {
    for (; first < end; first += batch * stride) {
      int estimates[batch];
#pragma unroll
      for (unsigned i = 0; i < batch; ++i)
        estimates[i] = first + i * stride < end ? __ldg(&least_[first + i * stride]) : std::numeric_limits<int>::max();
#pragma unroll
      for (unsigned i = 0; i < batch; ++i) {
        if (estimates[i] <= most) visit(first + i * stride, estimates[i]);
      }
    }
  }

  // A run that holds an excluded point may owe its estimate to that point, and so promises nothing.
  __device__ Key least_in(std::uint32_t share, std::uint32_t shares) const {
    const std::uint32_t reach = groups_.run_size - 1;
    const std::uint32_t first_tainted = candidates_.first_excluded - candidates_.first - reach;
    const std::uint32_t tainted = candidates_.excluded == 0 ? 0 : candidates_.excluded + reach;
    int least = infinity_bits;
    std::uint32_t least_run = number_in(no_key) - share;  // so that empty buckets differ too
    for_each_below(least, share, groups_.count, shares, [&](std::uint32_t group, int estimate) {
      const std::uint32_t run = best_run(group, estimate);
      if (estimate == least || run * groups_.run_size - first_tainted < tainted) return;
      least = estimate;
      least_run = run;
    });
    return key_of(least, least_run);
  }

  __device__ void fill_queues(Key bound, std::uint32_t first, std::uint32_t end) {
    __syncthreads();  // everyone has left the queues
    if (threadIdx.x == 0) queues_.best_runs.size = queues_.other_runs.size = 0;
    __syncthreads();  // they are empty before anyone pushes
    const int most = bits_in(bound);
    const int* second = in_.estimates.second + std::size_t{blockIdx.x} * groups_.count;
    for_each_below(most, first + threadIdx.x, end, blockDim.x, [&](std::uint32_t group, int estimate) {
      const std::uint32_t run = best_run(group, estimate);
      if (key_of(estimate, run) > bound) return;
      queues_.best_runs.push(run);
      if (groups_.runs > 1 && __ldg(&second[group]) <= most) queues_.other_runs.push(run);
    });
    __syncthreads();  // and whole before anyone reads them
  }

  // A thread for each point: first those of the best runs, and then those of their groups' other runs.
  template <class Collector>
  __device__ void score_queues(Collector& collector) const {
    const int run_bits = __ffs(static_cast<int>(groups_.run_size)) - 1;
    const std::uint32_t best = queues_.best_runs.size;
    const std::uint32_t runs = best + queues_.other_runs.size * groups_.runs;
    for (std::uint32_t first = 0; first < runs << run_bits; first += blockDim.x) {
      const std::uint32_t item = first + threadIdx.x;
      const std::uint32_t index = item >> run_bits;
      const std::uint32_t run = index < best ? queues_.best_runs.runs[index] : index < runs ? other_run(index - best) : no_run;
      collector.offer(run == no_run ? no_key : key_for(candidates_.first + (run << run_bits) + (item & (groups_.run_size - 1))));
    }
  }

  // Goes round a group from its best run, which has a queue of its own.
  __device__ std::uint32_t other_run(std::uint32_t index) const {
    const std::uint32_t all_runs = groups_.count * groups_.runs;
    const std::uint32_t runs_on = index & (groups_.runs - 1);
    const std::uint32_t run = queues_.other_runs.runs[index >> (__ffs(static_cast<int>(groups_.runs)) - 1)] + runs_on * groups_.count;
    if (runs_on == 0) return no_run;
    return run < all_runs ? run : run - all_runs;
  }

  __device__ Key key_for(std::uint32_t point) const {
    if (point >= candidates_.end || !candidates_.allow(point)) return no_key;
    const Task& task = in_.task;
    return key_of(__float_as_int(score_wide<norm>(task.query(query_), task.point(point), task.search.dims)), point);
  }

  const Arguments& in_;
  const Groups& groups_;
  std::uint32_t query_;
  Candidates candidates_;
  const int* least_;
  Queues& queues_;
};

// The query of this block.
class OwnQuery {
 public:
  __device__ explicit OwnQuery(const Arguments& in)
      : in_(in),
        chunk_(in.round.chunk_of(blockIdx.x / in.round.block_queries)),
        index_(in.round.first_in_chunk(blockIdx.x / in.round.block_queries) + blockIdx.x % in.round.block_queries) {}

  __device__ bool exists() const { return index_ < in_.selection.count(in_.task.search, chunk_); }
  __device__ std::uint32_t number() const { return in_.selection.query(in_.task.search, chunk_, index_); }

  // In the quantised copy.
  __device__ float scale() const { return in_.doubt.scales != nullptr ? in_.doubt.scales[chunk_] : 1; }
  __device__ float norm() const {
    return in_.doubt.query_norms[std::size_t{in_.round.first_block} * in_.round.block_queries + blockIdx.x];
  }

  // Scores all that a product's estimates leave within this distance in its copy, unless the query is hard.
  template <class Rescorer, class Collector>
  __device__ bool score_within(float distance, Rescorer& rescorer, Collector& collector) const {
    const float highest = highest_estimate(distance, norm(), in_.task.search.dims, in_.doubt.precision);
    return rescorer.score_up_to(collector, key_of(__float_as_int(highest) | in_.groups.tag_mask(), no_run),
                                most_rescored(in_.task.search, in_.groups));
  }

  __device__ void list_as_hard() const {
    if (threadIdx.x > 0) return;
    const Doubt& doubt = in_.doubt;
    const std::uint32_t place = atomicAdd(&doubt.hard.counts[chunk_], 1U);
    doubt.hard.queries[chunk_ * in_.task.search.chunk_queries() + place] = number();
    atomicAdd(&doubt.hard_count->all, 1U);
    atomicMax(&doubt.hard_count->most_in_a_chunk, place + 1);
  }

 private:
  const Arguments& in_;
  std::uint32_t chunk_;
  std::uint32_t index_;
};

template <Norm norm, bool is_exact, bool is_list_shared>
__global__ void __launch_bounds__(1024) rerank_nearest(const __grid_constant__ Arguments in) {
  extern __shared__ Key shared_keys[];
  __shared__ Queues queues;
  const OwnQuery own(in);
  if (!own.exists()) return;
  if (in.doubt.is_given_up) return own.list_as_hard();

  const std::uint32_t k = in.task.search.k;
  const std::uint32_t query = own.number();
  Key* keys = is_list_shared ? shared_keys : in.lists + std::size_t{blockIdx.x} * in.shape.capacity;
  Rescorer<norm> rescorer(in, query, queues);
  const Key kth = rescorer.kth_estimate(keys);
  const float kth_estimate = __int_as_float(min(bits_in(kth) | in.groups.tag_mask(), infinity_bits));
  const float limit = score_limit(kth_estimate, is_exact ? 0 : own.norm(), in.task.search.dims, in.doubt.precision);
  const float scale = own.scale();
  BlockList list(keys, in.shape.capacity, k, key_of(__float_as_int(limit / scale / scale), no_run));
  // True scores need no margin, and so even among ties only about k groups pass.
  const bool is_scored = is_exact ? rescorer.score_up_to(list, kth, std::numeric_limits<std::size_t>::max())
                                  : own.score_within(sqrtf(limit), rescorer, list);
  if (!(is_scored && list.settle()) && !is_exact) return own.list_as_hard();
  for (std::uint32_t rank = threadIdx.x; rank < k; rank += blockDim.x) {
    in.task.neighbours[std::size_t{query} * k + rank] = number_in(keys[rank]);
    in.task.distances[std::size_t{query} * k + rank] = distance_of(norm, __int_as_float(bits_in(keys[rank])));
  }
}

struct Counter {
  __device__ void offer(Key own) { count += __int_as_float(bits_in(own)) < threshold ? 1 : 0; }

  float threshold;
  std::uint32_t count = 0;
};

// Only the products need this, since exact-tiles counts as it goes. It adds to counts that start at zero.
__global__ void __launch_bounds__(1024) rerank_within(const __grid_constant__ Arguments in) {
  __shared__ Queues queues;
  const OwnQuery own(in);
  if (!own.exists()) return;
  const std::uint32_t query = own.number();
  const float radius = in.task.radii[query];
  Counter counter{score_of(Norm::euclidean, radius)};
  Rescorer<Norm::euclidean> rescorer(in, query, queues);
  if (in.doubt.is_given_up || !own.score_within(radius * own.scale(), rescorer, counter)) return own.list_as_hard();
  if (counter.count > 0) atomicAdd(&in.task.counts[query], counter.count);
}

template <bool is_list_shared>
auto choose_kernel(const Search& search, bool is_exact) {
  if (search.counts_only()) return rerank_within;
  if (!is_exact) return rerank_nearest<Norm::euclidean, false, is_list_shared>;
  return search.norm == Norm::max ? rerank_nearest<Norm::max, true, is_list_shared>
                                  : rerank_nearest<Norm::euclidean, true, is_list_shared>;
}

}  // namespace

Rerank::Rerank(const Task& task, const Layout& layout, Workspace& gpu, std::size_t bytes)
    : task_(task),
      groups_(layout.groups),
      shape_(task.search, groups_, machine_of(gpu)),
      round_size_(layout, shape_, bytes, gpu.spare_bytes()),
      estimates_(gpu.scratch<int>(round_size_.estimates)),
      lists_(gpu.scratch<Key>(round_size_.keys)) {}

void Rerank::operator()(const Round& round, const Selection& selection, const Doubt& doubt) const {
  const bool is_exact = doubt.query_norms == nullptr;
  const auto kernel = shape_.is_list_shared ? choose_kernel<true>(task_.search, is_exact) : choose_kernel<false>(task_.search, is_exact);
  const std::size_t shared_bytes = shape_.is_list_shared ? shape_.capacity * sizeof(Key) : 0;
  kernel<<<static_cast<unsigned>(round.slots()), shape_.threads, shared_bytes>>>(
      Arguments{task_, groups_, round, shape_, selection, doubt, estimates(), lists_});
}

}  // namespace knn::cuda
