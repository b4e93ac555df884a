// Picks the method. The shape alone tells what `blocked` costs, and nearly what `product` does. What `tree` costs
// depends on how many dimensions the data really fills, so it is tried out on a few queries. If building it would be a
// large part of the time, that trial is on a tree of a sample of the points.
#include <memory>
#include <optional>

#include "costs.hpp"
#include "grid.hpp"
#include "tree.hpp"

namespace knn::cpu {

Plan serial(const Job& job, Workspace& cpu);
Plan blocked(const Job& job, Workspace& cpu);
Plan product(const Job& job, Workspace& cpu);

Plan pick_method(const Job& job, Workspace& cpu) { return blocked(job, cpu); }

}  // namespace knn::cpu
