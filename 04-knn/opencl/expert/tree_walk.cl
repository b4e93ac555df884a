// One query's walk through a k-d tree. This is cuda/expert/tree_walk.cuh again, which explains it.
//
// The host defines DIMS and EUCLIDEAN. If it also defines SECOND_PART, the coordinates from that one on are scored by
// themselves, and the greater of the two scores counts.
#include "lists.cl"
#include "tree_arrays.cl"

#ifndef SECOND_PART
#define SECOND_PART DIMS
#endif

// The query stays in registers.
void load_own(float* own, global const float* query) {
#pragma unroll
  for (uint d = 0; d < DIMS; ++d) own[d] = query[d];
}

// Four scores at a time. The fused multiply-add is spelt out, so that boxes and points are sure to round alike.
void add_gaps(float4* parts, uint d, float4 gaps) {
  const uint part = EUCLIDEAN && d >= SECOND_PART;
  parts[part] = EUCLIDEAN ? fma(gaps, gaps, parts[part]) : fmax(parts[part], fabs(gaps));
}

float4 total_of(const float4* parts) { return EUCLIDEAN && SECOND_PART < DIMS ? fmax(parts[0], parts[1]) : parts[0]; }

// The scores of four of a leaf's points.
float4 score_quad(const Tree* tree, const float* own, uint leaf, uint quad) {
  global const float4* quads = (global const float4*)tree->coordinates + (ulong)leaf * DIMS * (LEAF_SLOTS / 4) + quad;
  float4 parts[2] = {0, 0};
#pragma unroll
  for (uint d = 0; d < DIMS; ++d) add_gaps(parts, d, own[d] - quads[d * (LEAF_SLOTS / 4)]);
  return total_of(parts);
}

// The least score that a point could have in the left child's box (x) and in the right one's (y), and then the greatest
// (z and w). The compiler drops what is not used.
float4 score_children(const Tree* tree, const float* own, uint parent) {
  global const float4* boxes = (global const float4*)tree->boxes + (ulong)parent * DIMS;
  float4 parts[2] = {0, 0};
#pragma unroll
  for (uint d = 0; d < DIMS; ++d) {
    const float4 both = boxes[d];
    add_gaps(parts, d,
             (float4)(own[d] - fmin(fmax(both.xz, own[d]), both.yw), fmax(own[d] - both.xz, both.yw - own[d])));
  }
  return total_of(parts);
}

// Where a walk is, and what it has put off.
typedef struct {
  uint node;
  uint put_off;  // bit i: the sibling of the ancestor that is i levels up
} Path;

#define PATH_TO_ROOT ((Path){1, 0})

// For a query that is the point in this slot: go to its leaf at once, and put off everything else.
#define PATH_TO_SLOT(shape, slot) ((Path){leaves_of(shape) + (slot) / LEAF_SLOTS, leaves_of(shape) - 1})

uint lowest_bit(uint bits) { return 31 - clz(bits & -bits); }

void go_down(Path* path, bool goes_right, bool puts_off_other) {
  path->node = 2 * path->node + goes_right;
  path->put_off = 2 * path->put_off + puts_off_other;
}

// Goes to the node that was put off last. False if there is none.
bool resume(Path* path) {
  if (path->put_off == 0) return false;
  const uint levels = lowest_bit(path->put_off);
  path->node = (path->node >> levels) ^ 1;
  path->put_off = (path->put_off >> levels) ^ 1;
  return true;
}

// The score of the point whose coordinates lie `stride` apart.
float score_point(const float* own, global const float* point, uint stride) {
  float4 parts[2] = {0, 0};
#pragma unroll
  for (uint d = 0; d < DIMS; ++d) add_gaps(parts, d, own[d] - point[d * stride]);
  return total_of(parts).x;
}

// The rows from excluded.x on, excluded.y of them, are left out.
void offer_leaf(const Tree* tree, const float* own, uint leaf, uint2 excluded, List* list) {
  const float threshold = list_threshold(list);
  uint passed = 0;
#pragma unroll
  for (uint quad = 0; quad < LEAF_SLOTS / 4; ++quad) {
    const int4 bits = (score_quad(tree, own, leaf, quad) <= threshold) & (int4)(1, 2, 4, 8);
    passed |= (bits.x | bits.y | bits.z | bits.w) << 4 * quad;
  }
  for (; passed != 0; passed &= passed - 1) {
    const uint next = lowest_bit(passed);
    const Neighbour met = {score_point(own, tree->coordinates + (ulong)leaf * DIMS * LEAF_SLOTS + next, LEAF_SLOTS),
                           tree->rows[leaf * LEAF_SLOTS + next]};
    if (met.point - excluded.x >= excluded.y) list_offer(list, met);
  }
}

// Offers the list every point that could enter it.
void find_nearest(const Tree* tree, const float* own, Path path, uint2 excluded, List* list) {
  const uint leaves = leaves_of(tree->shape);
  bool goes_down = true;
  while (true) {
    while (!goes_down || path.node < leaves) {
      if (!goes_down && !resume(&path)) return;
      const float2 least = score_children(tree, own, goes_down ? path.node : path.node / 2).xy;
      const float threshold = list_threshold(list);
      if (goes_down) go_down(&path, least.y < least.x, fmax(least.x, least.y) <= threshold);
      const float bound = path.node % 2 == 0 ? least.x : least.y;
      goes_down = bound < threshold || (bound == threshold && tree->least_rows[path.node] < list_worst_point(list));
    }
    offer_leaf(tree, own, path.node - leaves, excluded, list);
    goes_down = false;
  }
}

// The points whose scores are at most `limit`. A node that lies wholly within it is counted without being opened.
uint count_up_to(const Tree* tree, const float* own, float limit) {
  const uint leaves = leaves_of(tree->shape);
  uint count = 0;
  Path path = PATH_TO_ROOT;
  do {
    bool goes_down = true;
    while (!goes_down || path.node < leaves) {
      if (!goes_down && !resume(&path)) return count;
      if (path.node >= leaves) break;
      const float4 bounds = score_children(tree, own, path.node);
      const uint depth = 31 - clz(path.node);
      const uint child_slots = tree->shape.root_slots >> (depth + 1);
      const uint first = (path.node - (1U << depth)) * 2 * child_slots;
      const uint in_left = min(tree->shape.points - first, child_slots);
      const uint in_right = min(tree->shape.points - first - in_left, child_slots);
      count += (bounds.z <= limit ? in_left : 0) + (bounds.w <= limit ? in_right : 0);
      const bool opens_left = bounds.x <= limit && bounds.z > limit;
      const bool opens_right = bounds.y <= limit && bounds.w > limit;
      go_down(&path, !opens_left, opens_left && opens_right);
      goes_down = opens_left || opens_right;
    }
#pragma unroll
    for (uint quad = 0; quad < LEAF_SLOTS / 4; ++quad) {
      const float4 four = score_quad(tree, own, path.node - leaves, quad);
      count += (four.x <= limit) + (four.y <= limit) + (four.z <= limit) + (four.w <= limit);
    }
  } while (resume(&path));
  return count;
}
