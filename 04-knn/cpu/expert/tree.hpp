// The step `tree` in its parts, so that `auto` can try the tree out before it decides.
#pragma once

#include "cpu/job.hpp"
#include "kd_tree.hpp"
#include "key_list.hpp"

namespace knn::cpu {

class TreeMethod {
 public:
  TreeMethod(const Task& task, Workspace& cpu);

  // With all the points of each chunk, or a sample of them.
  void build(std::size_t chunk_rows);
  // Searches for a few queries, to forecast how many leaves and nodes each would visit in a tree of all the points.
  double forecast_visits() const;
  // Needs a tree of all the points.
  void answer() const;

 private:
  Task task_;
  Table points_;
  unsigned threads_;
  KdTree tree_;
  WorkerLists lists_;
};

}  // namespace knn::cpu
