// The step `cells`, in two parts, so that `auto` can ask how well it would do before it pays for the sort.
#pragma once

#include <vector>

#include "cpu/expert/box_filter.hpp"
#include "cpu/expert/cell_sort.hpp"
#include "cpu/expert/totals.hpp"

namespace kmeans::cpu {

class Cells {
 public:
  Cells(const Job& job, Workspace& cpu);
  Cells(const Cells&) = delete;  // the tiles look at the centroids
  Cells& operator=(const Cells&) = delete;

  // Looks only at a sample of the points.
  void begin();
  // How many centroids a point would meet in an iteration, by that sample.
  double estimate_candidates();
  void finish();

 private:
  struct Worker {
    BoxFilter filter;
    Tile tile;
  };

  void filter_down(std::size_t node, Indexes before, BoxFilter& filter);
  void label_in_cell(std::size_t cell, std::size_t first, std::size_t end, unsigned thread);
  bool assign();

  Job job_;
  Team team_;
  CellSort tree_;
  std::uint32_t* sorted_labels_;
  Totals totals_;
  Centroids centroids_;
  std::vector<Worker> workers_;
  std::vector<std::uint32_t> all_clusters_;
  std::vector<std::vector<std::uint32_t>> candidates_;  // of each node
  std::vector<std::uint8_t> is_settled_;                // for each cell: its one candidate is already its points' label
};

}  // namespace kmeans::cpu
