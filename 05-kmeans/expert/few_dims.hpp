// How `auto` picks a method on a GPU, for the shapes of widths.hpp.
//
// The shape alone decides among all but `cells`, whose time depends on how many dimensions the points really fill. So
// where that could tip the balance, each run begins with a probe. It takes some points as queries, and others as
// stand-ins for the centroids and for the cells. A query's distance to the nearest of each is about the radius of a
// cluster and of a cell. The stand-in centroids that lie within reach of both are counted as its candidates.
#pragma once

#include <functional>

#include "expert/forecasts.hpp"
#include "expert/picking.hpp"
#include "expert/widths.hpp"

namespace kmeans {

// The samples of the probe: so many queries, and so many of the further ones for the centroids and for the cells.
struct Probe {
  static constexpr std::uint32_t queries = 64;
  static constexpr float cell_radii = 3;  // by which the reach is more than the radius of a cluster

  std::uint32_t centroids;
  std::uint32_t cells;
};

// Returns the candidates of all the queries together.
using RunProbe = std::function<std::uint32_t()>;

// What a back end has to offer.
struct FewDimsMethods {
  Method plain;  // every point meets every centroid, and is summed afresh
  Method movers;
  Method cells;
  Method product;
  BackendTraits traits;
  std::function<RunProbe(Probe)> plan_probe;
};

gpulab::Plan pick_among(const FewDimsMethods& methods, Shape shape, Stopping stopping, gpulab::GpuWorkspace& gpu);

}  // namespace kmeans
