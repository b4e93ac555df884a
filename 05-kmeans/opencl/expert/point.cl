// A point in registers, and its nearest centroid.
#include "totals.cl"

#if KNOWN_DIMS > 0

#ifndef OWN
#define OWN 8  // points that a work-item holds at a time
#endif

// The compiler drops the components that are never used.
#if KNOWN_DIMS <= 4
typedef float4 Point;
#elif KNOWN_DIMS <= 8
typedef float8 Point;
#else
typedef float16 Point;
#endif

// A vector has no index, so this is the way to its components. They stay in registers if the loop is unrolled.
typedef union {
  Point whole;
  float4 fours[sizeof(Point) / sizeof(float4)];
  float2 twos[sizeof(Point) / sizeof(float2)];
  float ones[sizeof(Point) / sizeof(float)];
} Components;

// The casts let up to four coordinates be fetched with one load.
Point load_point(Shape shape, global const float* rows, uint i) {
  global const float* row = rows + (ulong)i * KNOWN_DIMS;
  Components point;
  point.whole = 0;
#pragma unroll
  for (uint d = 0; d < KNOWN_DIMS; ++d) {
    if (KNOWN_DIMS % 4 == 0 && d % 4 == 0) point.fours[d / 4] = *(global const float4*)(row + d);
    if (KNOWN_DIMS % 4 == 2 && d % 2 == 0) point.twos[d / 2] = *(global const float2*)(row + d);
    if (KNOWN_DIMS % 2 == 1) point.ones[d] = row[d];
  }
  return point.whole;
}

void store_point(Point whole, global float* rows, uint i) {
  global float* row = rows + (ulong)i * KNOWN_DIMS;
  Components point;
  point.whole = whole;
#pragma unroll
  for (uint d = 0; d < KNOWN_DIMS; ++d) {
    if (KNOWN_DIMS % 4 == 0 && d % 4 == 0) *(global float4*)(row + d) = point.fours[d / 4];
    if (KNOWN_DIMS % 4 == 2 && d % 2 == 0) *(global float2*)(row + d) = point.twos[d / 2];
    if (KNOWN_DIMS % 2 == 1) row[d] = point.ones[d];
  }
}

float coordinate(Point whole, uint d) {
  Components point;
  point.whole = whole;
  return point.ones[d];
}

#else  // one of any other size stays in memory

#define OWN 1
typedef global const float* Point;

Point load_point(Shape shape, global const float* rows, uint i) { return rows + (ulong)i * shape.dims; }
float coordinate(Point point, uint d) { return point[d]; }

#endif

// The head of a loop over the coordinates of a point.
#if KNOWN_DIMS > 0
#define FOR_EACH_DIM(d, shape) _Pragma("unroll") for (uint d = 0; d < KNOWN_DIMS; ++d)
#else
#define FOR_EACH_DIM(d, shape) for (uint d = 0; d < (shape).dims; ++d)
#endif

float squared_distance(Shape shape, Point a, Point b) {
  float squared = 0;
  FOR_EACH_DIM(d, shape) {
    const float gap = coordinate(a, d) - coordinate(b, d);
    squared += gap * gap;
  }
  return squared;
}

void begin_search(float* least, uint* labels) {
#pragma unroll
  for (uint p = 0; p < OWN; ++p) {
    least[p] = INFINITY;
    labels[p] = 0;
  }
}

// For OWN points at once, so that they share the load of the centroid. A tie goes to the first that was offered.
void offer_centroid(Shape shape, const Point* points, global const float* centroids, uint cluster, float* least,
                    uint* labels) {
  const Point centroid = load_point(shape, centroids, cluster);
#pragma unroll
  for (uint p = 0; p < OWN; ++p) {
    const float squared = squared_distance(shape, points[p], centroid);
    labels[p] = squared < least[p] ? cluster : labels[p];
    least[p] = fmin(least[p], squared);
  }
}

void find_nearest(Shape shape, const Point* points, global const float* centroids, uint* labels) {
  float least[OWN];
  begin_search(least, labels);
#pragma unroll 4
  for (uint cluster = 0; cluster < shape.k; ++cluster) offer_centroid(shape, points, centroids, cluster, least, labels);
}
