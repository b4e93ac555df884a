// tree.cpp's search and its forecast, for `auto` to call.
#pragma once

#include <functional>

#include "expert/tree_forecast.hpp"
#include "opencl/job.hpp"

namespace knn::opencl {

// Allocates now, and returns what builds the tree and searches it. Throws Skip for too many dimensions or bytes.
gpulab::Action plan_tree_search(const Job& job, Workspace& gpu);

// Returns what looks at the points, waits for the device, and forecasts the milliseconds of that search.
std::function<double()> plan_tree_forecast(const Job& job, Workspace& gpu);

}  // namespace knn::opencl
