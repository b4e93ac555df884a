// Expert step `tiled-product`: a tiled matrix product with the argmin fused in.
// This is part 3 of product_plan.hpp; tiled_product.cpp launches all the parts.
//
// A work-group takes 128 points, and meets 64 centroids at a time, eight coordinates at a time. Each work-item holds
// 4 x 16 of the scores. The host defines CHUNKS as 2, or as 1 where 32 centroids at a time are enough, and
// ALIGNMENT as 4 or 1, of which `dims` is a multiple.
//
// Still slow because: it all runs on the float32 units. OpenCL C 1.2 cannot reach the tensor cores.
#include "shortlist.cl"

#define PRODUCT_ITEMS 128  // and as many points
#define OWN_POINTS 4
#define CENTROID_TILE (CHUNKS * CHUNK_SIZE)

// One coordinate of many rows lies together, so that a work-item reads four of its rows at once. The padding puts the
// two halves of a slab into different banks.
typedef struct {
  float4 points[SLAB][PRODUCT_ITEMS / 4 + 1];
  float4 centroids[SLAB][CENTROID_TILE / 4 + 1];
} Slabs;

// With no shuffles, what a point's four sharers have found meets in local memory.
typedef struct {
  float half_norms[PRODUCT_ITEMS];
  int bests[PRODUCT_ITEMS][POINT_SHARERS];
  int nexts[PRODUCT_ITEMS][POINT_SHARERS];
  Candidates candidates[PRODUCT_ITEMS][POINT_SHARERS];
} Meeting;

// A work-item's place along each side. As in CUDA, neighbours share their loads.
uint own_sharer(void) { return item() / 2 % POINT_SHARERS; }
uint first_own(void) { return (item() / (2 * POINT_SHARERS) * 2 + item() % 2) * OWN_POINTS; }

// A work-item brings the same four coordinates of two points, and of a centroid, to the slabs.
uint own_half(void) { return item() % 2 * 4; }
uint own_row(uint i) { return i * (PRODUCT_ITEMS / 2) + item() / 2; }

void load_slabs(float4* next, global const float* upper_point, global const float* lower_point, uint dims,
                global const float* tile, uint first) {
  next[0] = load_four(upper_point, first + own_half(), dims);
  next[1] = load_four(lower_point, first + own_half(), dims);
  next[2] = ((global const float4*)(tile + first * CENTROID_TILE))[item() % (2 * CENTROID_TILE)];
}

void store_down(local float* top, uint stride, float4 four) {
  top[0] = four.x;
  top[stride] = four.y;
  top[2 * stride] = four.z;
  top[3 * stride] = four.w;
}

void store_slabs(local Slabs* slabs, const float4* next, float4 centre, float scale) {
#pragma unroll
  for (uint i = 0; i < 2; ++i)
    store_down((local float*)slabs->points[own_half()] + own_row(i), PRODUCT_ITEMS + 4, (next[i] - centre) * scale);
  // Each sharer's columns come to lie in fours, beside those of the others.
  const uint slot = own_row(0);
  const uint place = slot / 16 * 16 + slot / 2 % 4 * 4 + slot / 8 % 2 * 2 + slot % 2;
  if (slot < CENTROID_TILE) store_down((local float*)slabs->centroids[own_half()] + place, CENTROID_TILE + 4, next[2]);
}

void add_slab(float8 (*scores)[CHUNKS], const local Slabs* slabs) {
#pragma unroll
  for (uint d = 0; d < SLAB; ++d) {
    const float4 points = slabs->points[d][first_own() / 4];
#pragma unroll
    for (uint c = 0; c < CHUNKS; ++c) {
      const local float4* own = &slabs->centroids[d][c * CHUNK_SIZE / 4 + own_sharer()];
      const float8 centroids = (float8)(own[0], own[POINT_SHARERS]);
      scores[0][c] += points.x * centroids;
      scores[1][c] += points.y * centroids;
      scores[2][c] += points.z * centroids;
      scores[3][c] += points.w * centroids;
    }
  }
}

void start_scores(float8 (*scores)[CHUNKS], global const float2* centroid_half_norms, const local Meeting* meeting) {
#pragma unroll
  for (uint c = 0; c < CHUNKS; ++c) {
    global const float2* own = centroid_half_norms + c * CHUNK_SIZE / 2 + own_sharer();
    const float8 half_norms = (float8)(own[0], own[4], own[8], own[12]);
#pragma unroll
    for (uint p = 0; p < OWN_POINTS; ++p) scores[p][c] = meeting->half_norms[first_own() + p] + half_norms;
  }
}

float best_of(const local Meeting* meeting, uint own, int chunk_mask) {
  return fmax(as_float(least_of_four(vload4(0, meeting->bests[own])) | chunk_mask), 0);
}

// For a whole work-group.
void find_thresholds(const Shortlist* shortlists, uint dims, uint chunks, int chunk_mask, float longest_centroid,
                     local Meeting* meeting) {
#pragma unroll
  for (uint p = 0; p < OWN_POINTS; ++p) meeting->bests[first_own() + p][own_sharer()] = shortlists[p].first;
  barrier(CLK_LOCAL_MEM_FENCE);  // every sharer has given its best
#pragma unroll
  for (uint p = 0; p < OWN_POINTS; ++p) {
    const uint own = first_own() + p;
    const float best = best_of(meeting, own, chunk_mask);
    const float radius = radius_of(best, meeting->half_norms[own], dims);
    const int threshold =
        as_int(best + margin_of(radius, meeting->half_norms[own], longest_centroid, dims)) | chunk_mask;
    meeting->candidates[own][own_sharer()] = candidates_of(&shortlists[p], threshold, chunks, chunk_mask);
    meeting->nexts[own][own_sharer()] = next_of(&shortlists[p], threshold, chunk_mask);
  }
  barrier(CLK_LOCAL_MEM_FENCE);  // from here each work-item looks after one point
}

void report(const local Meeting* meeting, uint dims, int chunk_mask, global uint* verdict, global float* gap,
            global Candidates* candidates) {
  uint count = 0;
  uint label = 0;
  for (uint sharer = 0; sharer < POINT_SHARERS; ++sharer) {
    const Candidates some = meeting->candidates[item()][sharer];
    count += count_of(some);
    if (some.x != 0) label = some.z * CHUNK_SIZE + place_in_chunk(sharer, lowest_bit(some.x));
  }
  for (uint sharer = 0; sharer < POINT_SHARERS && count > 1; ++sharer)
    candidates[sharer] = meeting->candidates[item()][sharer];
  const float half_norm = meeting->half_norms[item()];
  const float radius = radius_of(best_of(meeting, item(), chunk_mask), half_norm, dims);
  const float next = as_float(least_of_four(vload4(0, meeting->nexts[item()])));
  *verdict = count > 1 ? IN_DOUBT | count : label;
  *gap = count > 1 ? 0 : gap_of(radius, next, half_norm, dims);
}

kernel __attribute__((reqd_work_group_size(PRODUCT_ITEMS, 1, 1))) void find_candidates(
    uint dims, uint width, uint centroid_slots, int chunk_mask, global const uint* selected,
    global const ListCounts* list_counts, global const float* points, global const float* point_half_norms,
    global const float* centre, global const float* centroids, global const float2* centroid_half_norms,
    global const Extremes* extremes, global uint* verdicts, global float* gaps, global Candidates* candidates) {
  local Slabs slabs[2];
  local Meeting meeting;
  dims -= dims % ALIGNMENT;  // nothing, but with 4 the compiler drops load_four()'s slower way
  const uint count = list_counts->selected;
  const uint first_place = get_group_id(0) * PRODUCT_ITEMS;
  if (first_place >= count) return;
  const ulong point = selected[min((uint)global_index(), count - 1)];  // a spare work-item repeats the last
  global const float* upper = points + (ulong)selected[min(first_place + own_row(0), count - 1)] * dims;
  global const float* lower = points + (ulong)selected[min(first_place + own_row(1), count - 1)] * dims;
  const float scale = scale_of(extremes);
  meeting.half_norms[item()] = point_half_norms[point];
  barrier(CLK_LOCAL_MEM_FENCE);  // four work-items share each point

  Shortlist shortlists[OWN_POINTS];
#pragma unroll
  for (uint p = 0; p < OWN_POINTS; ++p) empty(&shortlists[p]);
  float4 next[3];
  load_slabs(next, upper, lower, dims, centroids, 0);
  for (uint turn = 0, first_slot = 0; first_slot < centroid_slots; first_slot += CENTROID_TILE) {
    float8 scores[OWN_POINTS][CHUNKS];
    start_scores(scores, centroid_half_norms + first_slot / 2, &meeting);
#pragma unroll 1
    for (uint first = 0; first < width; first += SLAB, ++turn) {
      store_slabs(&slabs[turn % 2], next, load_four(centre, first + own_half(), dims), scale);
      // Two buffers take turns, so this also keeps the fast off the one that the slow are reading.
      barrier(CLK_LOCAL_MEM_FENCE);
      // These arrive during the arithmetic.
      const uint then = first + SLAB < width ? first + SLAB : 0;
      const ulong then_slot = min(first_slot + (then == 0 ? CENTROID_TILE : 0), centroid_slots - CENTROID_TILE);
      load_slabs(next, upper, lower, dims, centroids + then_slot * width, then);
      add_slab(scores, &slabs[turn % 2]);
    }
#pragma unroll
    for (uint i = 0; i < OWN_POINTS * CHUNKS; ++i)
      offer(&shortlists[i / CHUNKS], scores[i / CHUNKS][i % CHUNKS], first_slot / CHUNK_SIZE + i % CHUNKS, chunk_mask);
  }
  find_thresholds(shortlists, dims, centroid_slots / CHUNK_SIZE, chunk_mask, as_float(extremes->length), &meeting);
  if (global_index() < count)
    report(&meeting, dims, chunk_mask, &verdicts[point], &gaps[point], &candidates[point * POINT_SHARERS]);
}
