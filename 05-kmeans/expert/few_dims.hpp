// How `auto` picks a method on a GPU, for the shapes of widths.hpp.
//
// The shape alone decides among all but `cells`, whose time depends on how many dimensions the points really fill. So
// where that could tip the balance, each run begins with a probe. It takes some points as queries, and others as
// stand-ins for the centroids and for the cells. A query's distance to the nearest of each is about the radius of a
// cluster and of a cell. The stand-in centroids that lie within reach of both are counted as its candidates.
#pragma once

#include <algorithm>
#include <functional>
#include <string>

#include "expert/widths.hpp"
#include "harness/workspace.hpp"

namespace kmeans {

// The samples of the probe: so many queries, and so many of the further ones for the centroids and for the cells.
struct Probe {
  static constexpr std::uint32_t queries = 64;
  static constexpr float cell_radii = 3;  // by which the reach is more than the radius of a cluster

  std::uint32_t centroids;
  std::uint32_t cells;
};

struct Method {
  std::string name;
  std::function<gpulab::Plan()> plan;
};

// What a back end has to offer.
struct FewDimsMethods {
  Method graph;
  Method movers;
  Method cells;
  Method product;
  bool has_tensor_cores;
  // The function that this returns runs the probe, and gives the candidates of all its queries together.
  std::function<std::function<std::uint32_t()>(Probe)> plan_probe;
};

// `say` is called with the method's name whenever one is picked, in the set-up or in a run.
gpulab::Plan pick_among(const FewDimsMethods& methods, Shape shape, Stopping stopping,
                        const std::function<void(const std::string&)>& say);

}  // namespace kmeans
