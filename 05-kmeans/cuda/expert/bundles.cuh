// The bundles of cell_tree.hpp: the kernel that measures them once, and the one that finds their candidates.
#pragma once

#include "box.cuh"
#include "bundle_sums.cuh"
#include "cell_tree.cuh"
#include "device_loop.cuh"

namespace kmeans::cuda {

template <unsigned width>
struct Bundles {
  Bundles(Shape shape, Workspace& gpu, std::size_t bundles, const Point<width>* sorted)
      : count(gpu.checked_grid(bundles)),
        points(sorted),
        labels(gpu.scratch<std::uint16_t>(shape.n)),
        pieces(gpu.scratch<Piece>(count)),
        boxes(gpu.scratch<Box<width>>(count)),
        sums(gpu.scratch<Fixed>(bundles * width)),
        owners(gpu.scratch<std::uint16_t>(count)),
        candidates(gpu.scratch<unsigned>(bundles * candidate_words(shape))),
        visits(gpu.scratch<Visit>(count)),
        visit_counts(gpu.scratch<unsigned>(2)) {}

  __device__ unsigned& candidate_word(unsigned bundle, unsigned word) const {
    return candidates[std::size_t{word} * count + bundle];
  }

  unsigned count;
  const Point<width>* points;
  std::uint16_t* labels;  // they are kept only while the bundle has no owner
  Piece* pieces;
  Box<width>* boxes;
  Fixed* sums;  // of all its points, so that a bundle can change its owner unread
  std::uint16_t* owners;
  unsigned* candidates;
  Visit* visits;
  unsigned* visit_counts;  // iterations take turns, so that each can zero the next one's
};

static __global__ void cut_bundles(Parts cells, Piece* pieces, unsigned* visit_counts) {
  if (thread_index() == 0) visit_counts[0] = 0;
  if (thread_index() < cells.count) cut_into_pieces(cells[thread_index()], bundle_size, pieces, 0, 1);
}

// A block for each bundle. The stride is a whole number of points, so each thread stays in one column.
template <unsigned width>
__global__ void __launch_bounds__(bundle_threads)
    measure_bundles(Shape shape, Bundles<width> bundles, const float* scales) {
  constexpr unsigned stride = bundle_threads / width * width;
  constexpr unsigned at_once = 8;  // loads in flight, for each thread
  __shared__ float lows[bundle_threads];
  __shared__ float highs[bundle_threads];
  __shared__ Fixed sums[bundle_threads];
  const unsigned number = last_block_first();
  const Piece bundle = bundles.pieces[number];
  const auto* values = reinterpret_cast<const float*>(bundles.points + bundle.first);
  const float scale = scales[min(threadIdx.x % width, shape.dims - 1)];
  const unsigned end = bundle.count * width;
  float low = infinity;
  float high = -infinity;
  Fixed sum = 0;
  for (unsigned first = threadIdx.x; first < end; first += at_once * stride) {
    float some[at_once];
    for (unsigned m = 0; m < at_once; ++m) some[m] = values[first + m * stride < end ? first + m * stride : first];
    for (unsigned m = 0; m < at_once; ++m) {
      low = fminf(low, some[m]);
      high = fmaxf(high, some[m]);
      sum += to_fixed(first + m * stride < end ? some[m] : 0, scale);
    }
  }
  lows[threadIdx.x] = low;
  highs[threadIdx.x] = high;
  sums[threadIdx.x] = sum;
  __syncthreads();  // the first thread of each column needs the others' results
  if (threadIdx.x >= width) return;
#pragma unroll 8
  for (unsigned other = threadIdx.x + width; other < stride; other += width) {
    low = fminf(low, lows[other]);
    high = fmaxf(high, highs[other]);
    sum += sums[other];
  }
  bundles.boxes[number].low.coordinates[threadIdx.x] = low;
  bundles.boxes[number].high.coordinates[threadIdx.x] = high;
  bundles.sums[number * width + threadIdx.x] = sum;
  if (threadIdx.x == 0) bundles.owners[number] = no_cluster;
}

// What the threads that share a bundle find out together.
struct Findings {
  unsigned favourite_rank;
  unsigned candidates;
};

// This thread's share of the clusters: the words from `first_word` on, in steps of `step`.
struct ClusterShare {
  __device__ std::uint32_t end_of(unsigned word) const { return min((word + 1) * warp_size, shape.k); }

  template <unsigned width>
  __device__ void seek_favourite(const Box<width>& box, Findings& found) const {
    unsigned least = UINT32_MAX;
    for (unsigned word = first_word; word < candidate_words(shape); word += step) {
#pragma unroll 4
      for (std::uint32_t cluster = word * warp_size; cluster < end_of(word); ++cluster) {
        least = min(least, rank_as_favourite(box, Point<width>::load(shape, centroids, cluster), cluster));
      }
    }
    atomicMin(&found.favourite_rank, least);
  }

  template <unsigned width>
  __device__ void seek_rivals(const Box<width>& box, const Bundles<width>& bundles, unsigned bundle,
                              Findings& found) const {
    const std::uint32_t favourite = found.favourite_rank & no_cluster;
    const CornerTest<width> test(box, Point<width>::load(shape, centroids, favourite));
    for (unsigned word = first_word; word < candidate_words(shape); word += step) {
      unsigned bits = favourite / warp_size == word ? 1U << favourite % warp_size : 0;
#pragma unroll 4
      for (std::uint32_t cluster = word * warp_size; cluster < end_of(word); ++cluster) {
        if (test.is_rival(Point<width>::load(shape, centroids, cluster))) bits |= 1U << cluster % warp_size;
      }
      bundles.candidate_word(bundle, word) = bits;
      if (bits != 0) atomicAdd(&found.candidates, __popc(bits));
    }
  }

  Shape shape;
  const float* centroids;
  unsigned first_word;
  unsigned step;
};

// A bundle that has an owner, and had one before or no labels at all, changes hands unread. Any other that has several
// candidates or a new owner is listed for a visit. Returns whether any label has changed already.
template <unsigned width>
__device__ bool hand_over_or_list(const Bundles<width>& bundles, Visit visit, std::uint32_t updates,
                                  const BundleSums<width>& sums) {
  if (visit.owner != no_cluster && visit.owner == visit.old_owner) return false;
  bundles.owners[visit.bundle] = visit.owner;
  if (visit.owner == no_cluster || (visit.old_owner == no_cluster && updates > 0)) {
    bundles.visits[atomicAdd(&bundles.visit_counts[updates % 2], 1U)] = visit;
    return false;
  }
  const Fixed* own_sums = bundles.sums + std::size_t{visit.bundle} * width;
  if (updates > 0) sums.add(visit.old_owner, own_sums, visit.count, -1);
  sums.add(visit.owner, own_sums, visit.count, 1);
  return true;
}

// Neighbouring threads take different bundles and the same centroids, so that one load serves a warp.
template <unsigned width>
__global__ void __launch_bounds__(threads)
    find_candidates(Shape shape, Bundles<width> bundles, const float* __restrict__ centroids, Totals totals,
                    unsigned sharers, Progress* progress) {
  constexpr unsigned usual_owners = 6;  // of one block's bundles
  __shared__ Findings findings[threads];
  const unsigned bundles_a_block = threads / sharers;
  const unsigned bundle = blockIdx.x * bundles_a_block + threadIdx.x % bundles_a_block;
  const ClusterShare share{shape, centroids, threadIdx.x / bundles_a_block, sharers};
  const Piece piece = bundle < bundles.count ? bundles.pieces[bundle] : Piece{};
  const Box<width> box = bundles.boxes[min(bundle, bundles.count - 1)];
  const std::uint16_t old_owner = bundle < bundles.count ? bundles.owners[bundle] : no_cluster;
  const std::uint32_t updates = progress->updates;
  if (progress->iterations > 0) return;
  if (thread_index() == 0) bundles.visit_counts[(updates + 1) % 2] = 0;
  const BundleSums<width> sums(shape, totals, usual_owners);
  Findings& found = findings[threadIdx.x % bundles_a_block];
  findings[threadIdx.x] = {UINT32_MAX, 0};
  __syncthreads();  // nobody reports before all is ready
  if (piece.count > 0) share.seek_favourite(box, found);
  __syncthreads();  // each sharer needs the favourite of all
  if (piece.count > 0) share.seek_rivals(box, bundles, bundle, found);
  __syncthreads();  // and the first needs all the candidates

  const auto narrow = [](std::uint32_t number) { return static_cast<std::uint16_t>(number); };
  const std::uint16_t owner = narrow(found.candidates == 1 ? found.favourite_rank : no_cluster);
  const Visit visit{bundle, piece.first, narrow(piece.count), narrow(found.candidates), owner, old_owner};
  const bool has_changed = piece.count > 0 && share.first_word == 0 && hand_over_or_list(bundles, visit, updates, sums);
  sums.finish();
  report_assignment(progress, has_changed);
}

// A block for each bundle, at the end of the run.
template <unsigned width>
__global__ void label_owned_bundles(Bundles<width> bundles) {
  const Piece bundle = bundles.pieces[blockIdx.x];
  const std::uint16_t owner = bundles.owners[blockIdx.x];
  for (unsigned i = threadIdx.x; i < bundle.count && owner != no_cluster; i += bundle_threads) {
    bundles.labels[bundle.first + i] = owner;
  }
}

}  // namespace kmeans::cuda
