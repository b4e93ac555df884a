// The run that `blocked` and `bounds` share. The points are cut into blocks that fit in a core's cache. A thread labels
// a block, and then moves the points whose labels have changed while they are still in the cache.
#pragma once

#include <functional>
#include <vector>

#include "cpu/expert/tile.hpp"
#include "cpu/expert/totals.hpp"

namespace kmeans::cpu {

// One block, in one thread's hands.
struct Block {
  std::size_t number;
  std::size_t first;  // point
  std::size_t count;
  unsigned thread;
  Measure measure;  // the one to try first
  Tile& tile;
  std::uint32_t* labels;  // for the new ones, with room for whole tiles
};

class Blocks {
 public:
  // Labels a block. Returns whether scores left so many points in doubt that distances alone would have been quicker.
  using Label = std::function<bool(const Block&)>;

  Blocks(const Job& job, Workspace& cpu);
  Blocks(const Blocks&) = delete;  // the tiles look at the centroids
  Blocks& operator=(const Blocks&) = delete;

  // Runs Lloyd's algorithm. Before each pass over the points, `before_pass` is told how many there have been.
  void run(const std::function<void(std::size_t)>& before_pass, const Label& label);
  // Every point meets every centroid.
  bool label_by_full_search(const Block& block);

  const Team& team() const { return team_; }
  const Centroids& centroids() const { return centroids_; }
  std::size_t block_size() const { return block_size_; }
  std::size_t block_count() const { return passes_without_scores_.size(); }

 private:
  struct Worker {
    Tile tile;
    std::vector<std::uint32_t> labels;
    std::vector<std::uint32_t> in_doubt;
  };

  bool assign(const Label& label);

  Job job_;
  Team team_;
  std::size_t block_size_;
  bool uses_scores_;
  Totals totals_;
  Centroids centroids_;
  std::vector<std::uint32_t> all_clusters_;
  std::vector<Worker> workers_;
  std::vector<std::uint8_t> passes_without_scores_;  // that each block has yet to make
};

}  // namespace kmeans::cpu
