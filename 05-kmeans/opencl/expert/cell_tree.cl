// The k-d tree of cell_tree.hpp: how it is grown, and how a point finds its leaf.
// cuda/expert/cell_tree.cuh gives the reasons.
#include "pieces.cl"
#include "point.cl"

#define MOST_NODES (MOST_LEAVES / 2)  // that one level splits
#define MOST_MEMBERS 32

typedef struct __attribute__((aligned(8))) {
  float threshold;
  uint dim;
} Split;

// A tree while it grows, a level at a time. Each node is split by the first few samples that reach it.
typedef struct {
  Split splits[MOST_NODES];
  float samples[OWN_SAMPLES * ITEMS][KNOWN_DIMS];
  uint counts[MOST_NODES];
  ushort members[MOST_MEMBERS][MOST_NODES];
  float means[KNOWN_DIMS][MOST_NODES];
  float spreads[KNOWN_DIMS][MOST_NODES];
} GrowingTree;

void admit(local GrowingTree* growing, uint node, uint sample) {
  const uint place = atomic_inc(&growing->counts[node]);
  if (place < MOST_MEMBERS) growing->members[place][node] = sample;
}

// Offsets from the first member stay accurate far from the origin.
void measure_node(local GrowingTree* growing, uint node, uint d) {
  const uint count = min(growing->counts[node], (uint)MOST_MEMBERS);
  const float origin = count > 0 ? growing->samples[growing->members[0][node]][d] : 0;
  float sum = 0;
  float squares = 0;
#pragma unroll 8
  for (uint member = 0; member < count; ++member) {
    const float offset = growing->samples[growing->members[member][node]][d] - origin;
    sum += offset;
    squares += offset * offset;
  }
  const float mean_offset = sum / max(count, 1U);
  growing->means[d][node] = origin + mean_offset;
  growing->spreads[d][node] = squares - sum * mean_offset;
}

void split_node(local GrowingTree* growing, uint node) {
  uint widest = 0;
  for (uint d = 1; d < KNOWN_DIMS; ++d)
    widest = growing->spreads[d][node] > growing->spreads[widest][node] ? d : widest;
  growing->splits[node].threshold = growing->means[widest][node];
  growing->splits[node].dim = widest;
  growing->counts[node] = 0;
}

// For a whole work-group. Grows a tree of `leaves` leaves over a sample of the part. That of an empty part is never
// needed.
void grow_tree(Shape shape, global const float* rows, const Piece* part, uint leaves, global Split* tree,
               local GrowingTree* growing) {
#pragma unroll
  for (uint s = 0; s < OWN_SAMPLES; ++s) {
    const Point point =
        load_point(shape, rows, min(part->first + sample_row(s * ITEMS + item(), part->count), shape.n - 1));
    FOR_EACH_DIM(d, shape) { growing->samples[s * ITEMS + item()][d] = coordinate(point, d); }
  }
  if (item() < MOST_NODES) growing->counts[item()] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);     // nobody is admitted before the counts are zero
  uint reached[OWN_SAMPLES] = {0};  // counted within the level
  for (uint nodes = 1; nodes < leaves; nodes *= 2) {
    for (uint s = 0; s < OWN_SAMPLES; ++s) admit(growing, reached[s], s * ITEMS + item());
    barrier(CLK_LOCAL_MEM_FENCE);  // each node has its members
    for (uint i = item(); i < nodes * KNOWN_DIMS; i += ITEMS) measure_node(growing, i / KNOWN_DIMS, i % KNOWN_DIMS);
    barrier(CLK_LOCAL_MEM_FENCE);  // and its spread in each dimension
    if (item() < nodes) {
      split_node(growing, item());
      tree[nodes + item()] = growing->splits[item()];
    }
    barrier(CLK_LOCAL_MEM_FENCE);  // and its split
    for (uint s = 0; s < OWN_SAMPLES; ++s) {
      const Split split = growing->splits[reached[s]];
      reached[s] = 2 * reached[s] + (growing->samples[s * ITEMS + item()][split.dim] > split.threshold);
    }
  }
}

// Registers have no index, and coordinate(point, dim) would send the point to memory. So each bit of `dim` picks one of
// two.
float pick_coordinate(Point point, uint dim) {
#if KNOWN_DIMS > 8
  const float8 eight = (dim & 8) != 0 ? point.hi : point.lo;
#elif KNOWN_DIMS > 4
  const float8 eight = point;
#endif
#if KNOWN_DIMS > 4
  const float4 four = (dim & 4) != 0 ? eight.hi : eight.lo;
#else
  const float4 four = point;
#endif
  const float2 two = KNOWN_DIMS > 2 && (dim & 2) != 0 ? four.hi : four.lo;
  return KNOWN_DIMS > 1 && (KNOWN_DIMS == 2 ? dim : dim & 1) != 0 ? two.hi : two.lo;
}

// A node is named by its offset in bytes, which spares an instruction at each level.
void find_leaves(const local Split* tree, uint levels, const Point* points, uint* leaves) {
  const uint node_bytes = sizeof(Split);
#pragma unroll
  for (uint p = 0; p < OWN; ++p) leaves[p] = node_bytes;
  for (uint level = 0; level < levels; ++level) {
#pragma unroll
    for (uint p = 0; p < OWN; ++p) {
      const Split split = *(const local Split*)((const local char*)tree + leaves[p]);
      leaves[p] = 2 * leaves[p] + (pick_coordinate(points[p], split.dim) > split.threshold ? node_bytes : 0);
    }
  }
#pragma unroll
  for (uint p = 0; p < OWN; ++p) leaves[p] = leaves[p] / node_bytes - (1U << levels);
}
