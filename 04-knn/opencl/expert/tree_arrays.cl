// tree_shape.hpp and tree_arrays.cuh again. No coordinates are padded, as the search is compiled for each dimension.

#define LEAF_SLOTS 8
#define NO_ROW 0xFFFFFFFF

// It arrives as one argument, so its fields must lie as they do in C++.
typedef struct {
  uint points;
  uint chunks;
  uint dims;
  uint width;
  uint root_slots;
  uint tile_slots;
  uint tiles;
} TreeShape;

uint slots_of(TreeShape shape) { return shape.tiles * shape.tile_slots; }
uint leaves_of(TreeShape shape) { return shape.root_slots / LEAF_SLOTS; }

// The tree of one chunk. A kernel takes TREE_PARAMETERS, and gathers them with `const Tree tree = TREE_OF(chunk);`.
typedef struct {
  TreeShape shape;
  global uint* rows;
  global float* coordinates;
  global float2* boxes;  // x is an interval's low end, and y its high end
  global uint* least_rows;
} Tree;

#define TREE_PARAMETERS \
  TreeShape shape, global uint *tree_rows, global float *coordinates, global float2 *boxes, global uint *least_rows
#define TREE_OF(chunk)                                                                                             \
  {shape, tree_rows + (ulong)(chunk) * slots_of(shape), coordinates + (ulong)(chunk) * slots_of(shape) * shape.width, \
   boxes + (ulong)(chunk) * 2 * leaves_of(shape) * shape.width, least_rows + (ulong)(chunk) * 2 * leaves_of(shape)}

global float2* interval_of(const Tree* tree, uint node, uint d) {
  return &tree->boxes[((ulong)(node / 2) * tree->shape.width + d) * 2 + node % 2];
}
