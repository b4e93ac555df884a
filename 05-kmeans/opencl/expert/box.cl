// The box around a bundle, and its candidates. cuda/expert/box.cuh gives the reasons.
#include "point.cl"

// More than rounding can change two squared distances by, at a corner and at any other point of the box.
#define ROUNDING_SHARE 0x1p-17F

typedef struct {
  Point low;
  Point high;
} Box;

// The favourite is the centroid nearest to the middle of the box. The least of these ranks names it in its lower half.
uint rank_as_favourite(Shape shape, const Box* box, Point centroid, uint cluster) {
  return (as_uint(squared_distance(shape, 0.5F * box->low + 0.5F * box->high, centroid)) & ~NO_CLUSTER) | cluster;
}

float slack_of_corner_test(Shape shape, const Box* box, Point favourite) {
  const Point longest = fmax(favourite - box->low, box->high - favourite);
  return squared_distance(shape, longest, (Point)0) * ROUNDING_SHARE + 64 * FLT_MIN;
}

// A centroid is out if the favourite is nearer even at the corner that lies farthest toward it. So is a copy of the
// favourite, which has a higher number and so loses every tie.
bool is_rival(Shape shape, const Box* box, Point favourite, float slack, Point centroid) {
  const Point corner = centroid > favourite ? box->high : box->low;
  bool is_copy = true;
  FOR_EACH_DIM(d, shape) { is_copy &= coordinate(centroid, d) == coordinate(favourite, d); }
  const float to_centroid = squared_distance(shape, corner, centroid) * (1 - ROUNDING_SHARE);
  return (to_centroid - squared_distance(shape, corner, favourite) <= slack) & !is_copy;
}
