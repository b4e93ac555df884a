// Step 3: the points come through shared memory, a tile at a time, and the query stays in registers.
//
// Every thread of a block wants the same points, so the block fetches them once. All the lanes of a warp then read the
// same address, which shared memory serves in one turn. The number of coordinates is now a constant, so that their loop
// unrolls. A block's queries all belong to one chunk. Point and load_tile() are in tiles.cuh.
//
// Still slow because: every score has loads, a test and a branch of its own, and waits for each. See step 4.
#include "tiles.cuh"

namespace knn::cuda {
namespace {

template <Norm norm, class Collector, unsigned width>
__global__ void search_all(Task task, unsigned chunk_blocks) {
  __shared__ Point<width> tile[tile_points];
  const Search& search = task.search;
  const std::uint32_t chunk = blockIdx.x / chunk_blocks;
  const std::uint32_t end_query = (chunk + 1) * search.chunk_queries();
  const std::uint32_t query = chunk * search.chunk_queries() + blockIdx.x % chunk_blocks * blockDim.x + threadIdx.x;

  // A thread with no query may not leave: it has tiles to load, and barriers to reach.
  const Point<width> own = load_query<width>(task, query, query < end_query);
  Collector collector = query < end_query ? Collector(task, query) : Collector();

  const std::uint32_t end = (chunk + 1) * search.chunk_points();
  for (std::uint32_t first = chunk * search.chunk_points(); first < end; first += tile_points) {
    load_tile(tile, task, first, end);
    __syncthreads();  // the tile is whole before anyone reads it
#pragma unroll 4
    for (unsigned p = 0; p < tile_points; ++p) {
      const Point<width> other = tile[p];
      collector.offer(first + p, score(norm, own.coordinates, other.coordinates, width));
    }
    __syncthreads();  // everyone has read it before the next one replaces it
  }
  if (query < end_query) collector.finish(task, query);
}

}  // namespace

Plan shared_tiles(const Job& job, Workspace& gpu) {
  const auto kernel = choose_with_width(
      job.search, []<Norm norm, class Collector, unsigned width>() { return &search_all<norm, Collector, width>; });
  const unsigned threads = block_size_for(kernel, gpu, 128);
  const unsigned chunk_blocks = gpu.blocks_for(job.search.chunk_queries(), threads);
  const unsigned blocks = gpu.checked_grid(std::size_t{chunk_blocks} * job.search.chunks);
  return {[=] { kernel<<<blocks, threads>>>(job, chunk_blocks); }};
}

}  // namespace knn::cuda
