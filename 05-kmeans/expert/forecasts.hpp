// Rough forecasts of a whole run in few dimensions, in microseconds on an H100. Only their order is ever used, so they
// serve for other GPUs too, if less well.
#pragma once

#include "lloyd.hpp"

namespace kmeans {

struct BackendTraits {
  double launch_us = 0;            // what a kernel costs beyond what it does in a CUDA graph
  double plain_iteration_us = 12;  // the least that an iteration of the plain method costs
  bool has_tensor_cores = false;
};

double plain_us(Shape shape, Stopping stopping, BackendTraits traits);
double movers_us(Shape shape, Stopping stopping, BackendTraits traits);
double product_us(Shape shape, Stopping stopping, BackendTraits traits);

// `candidates` is how many centroids a point's bundle has left, on average.
double cells_us(Shape shape, Stopping stopping, BackendTraits traits, unsigned levels, double candidates);
// That number, where the points fill all their dimensions. Real data often fills fewer, and then it is far less.
double candidates_when_filled(Shape shape, unsigned levels);
// The levels of the tree of `cells`. More cells have fewer candidates each, but each must find its own.
unsigned best_levels(Shape shape, Stopping stopping);

}  // namespace kmeans
