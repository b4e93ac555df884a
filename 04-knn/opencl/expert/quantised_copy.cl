// The quantised copy of expert/filter.hpp, as in cuda/expert/centre.cuh. In floats it only needs centring.
#include "global_index.cl"
#include "product_sizes.cl"

#define SAMPLES 16

// Each coordinate's median among a few points of its chunk, which an outlier cannot move far.
kernel void find_centres(Search search, global const float* points, global float* centres) {
  const ulong chunk = global_index() / WIDTH;
  const uint d = global_index() - chunk * WIDTH;
  if (chunk >= search.chunks) return;
  const ulong rows = chunk_points(search);
  float samples[SAMPLES];
#pragma unroll
  for (uint i = 0; i < SAMPLES; ++i)
    samples[i] = d < DIMS ? points[(chunk * rows + (2 * i + 1) * rows / (2 * SAMPLES)) * DIMS + d] : 0;
  float median = INFINITY;
#pragma unroll
  for (uint i = 0; i < SAMPLES; ++i) {
    uint at_most = 0;
#pragma unroll
    for (uint other = 0; other < SAMPLES; ++other) at_most += samples[other] <= samples[i] ? 1 : 0;
    if (at_most > SAMPLES / 2) median = fmin(median, samples[i]);
  }
  centres[global_index()] = median;
}

// Groups take turns, four points at a time, so that each work-item of the product meets only its own.
uint point_in(uint slot, uint group_size) {
  const uint span = slot / (SIDE * group_size);
  const uint turn = (slot - span * SIDE * group_size) / 4;
  return (span * SIDE + turn % SIDE) * group_size + turn / SIDE * 4 + slot % 4;
}

// Queries have a `group_size` of 0, and keep their order. Within a tile, one coordinate of all its rows lies together.
// A spare slot's norm is infinite, so that its estimates are too.
kernel void copy_centred(global const float* rows, uint chunk_rows, uint chunk_slots, uint group_size,
                         global const float4* centres, global float* copy, global float* norms) {
  const ulong slot = global_index();
  const ulong chunk = slot / chunk_slots;
  const uint slot_in_chunk = slot - chunk * chunk_slots;
  const uint row = group_size > 0 ? point_in(slot_in_chunk, group_size) : slot_in_chunk;
  global const float* given = rows + (chunk * chunk_rows + min(row, chunk_rows - 1)) * DIMS;
  global float* column = copy + slot / TILE * WIDTH * TILE + slot % TILE;

  float norm = 0;
  for (uint slab = 0; slab < WIDTH / SLAB; ++slab) {
    float centred[SLAB];
#pragma unroll
    for (uint i = 0; i < SLAB / 4; ++i) {
      const uint quad = slab * SLAB / 4 + i;
      vstore4(load_quad(given, quad) - centres[chunk * WIDTH / 4 + quad], i, centred);
    }
#pragma unroll
    for (uint i = 0; i < SLAB; ++i) {
      column[(slab * SLAB + i) * TILE] = centred[i];
      norm += centred[i] * centred[i];
    }
  }
  norms[slot] = row < chunk_rows ? norm : INFINITY;
}
