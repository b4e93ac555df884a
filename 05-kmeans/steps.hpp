// Checks the iterations of a run that has left the reference's path.
//
// A variant shows only its end. So it is run again with a lower limit, and its end is then the state on the way.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "checker.hpp"

namespace kmeans {

// Runs the variant for that many iterations, checks that its labels are the nearest, and returns its centroids.
using CentroidsAfter = std::function<std::vector<float>(std::uint32_t iterations)>;

// Throws WrongAnswer if an iteration does not move the centroids to the means of their points. Otherwise returns the
// end of a sentence that says which were checked: all, or where that would take long, the first and the last.
std::string check_steps(Shape shape, const Checker& checker, const Clustering& end,
                        const CentroidsAfter& centroids_after);

}  // namespace kmeans
