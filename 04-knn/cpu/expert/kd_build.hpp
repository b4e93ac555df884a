// Builds the k-d tree of kd_tree.hpp, in OpenMP tasks.
//
// A part of the points is split at the median of the coordinate in which it spreads most, or as near to that as keeps
// the nodes full. Only row numbers are moved about. The coordinates are copied once, when they reach their leaf.
#pragma once

#include "kd_tree.hpp"
#include "select.hpp"
#include "threads.hpp"

namespace knn::cpu {

inline double tree_build_cycles(std::size_t chunks, std::size_t chunk_rows, std::size_t dims) {
  const auto rounds = static_cast<double>(std::bit_width(chunk_rows / leaf_points));
  return static_cast<double>(chunks * chunk_rows) * (12 * rounds + 5 * static_cast<double>(dims));
}

// Builds the tree of one chunk.
class KdBuilder {
 public:
  // `tasks` is about how many to have at a time.
  KdBuilder(const KdTree& tree, std::size_t chunk, std::size_t tasks)
      : tree_(tree), table_(tree.table()), chunk_(chunk), rows_(tree.chunk_rows()), tasks_(tasks) {}

  void build() const {
    for_each_in_tasks(rows_, tasks_for(rows_, 16384), [&](std::size_t i) {
      const std::size_t row = rows_ < table_.chunk_rows ? scattered(i, rows_, table_.chunk_rows) : i;
      tree_.order(chunk_)[i] = static_cast<Key>(chunk_ * table_.chunk_rows + row);
    });
#pragma omp taskgroup
    build_part({0, tree_.count_at(0)});
    for (unsigned level = 0; level < tree_.top_level(); ++level) complete_boxes(level);
  }

 private:
  // A run of leaves whose points are known, but not yet in order.
  struct Part {
    std::size_t first_leaf;
    std::size_t leaves;
  };

  // This many rows get their share of the tasks, but no task gets fewer than `least_rows`.
  std::size_t tasks_for(std::size_t rows, std::size_t least_rows) const {
    return std::clamp<std::size_t>(rows / least_rows, 1, gpulab::divide_up(rows * tasks_, rows_));
  }

  std::span<Key> keys_of(const Part& part) const {
    const std::size_t first = part.first_leaf * leaf_points;
    return {tree_.order(chunk_) + first, std::min(part.leaves * leaf_points, rows_ - first)};
  }

  void build_part(Part part) const {
    if (part.leaves == 1) return fill_leaf(part);
    const std::array<Part, 2> halves = split(part);
    if (tasks_for(keys_of(part).size(), 256) > 1) {
#pragma omp task
      build_part(halves[0]);
    } else {
      build_part(halves[0]);
    }
    build_part(halves[1]);
  }

  // Cuts between two children of one node. Points with equal coordinates go by their rows, so earlier twins go left.
  std::array<Part, 2> split(const Part& part) const {
    std::size_t child_leaves = 1;
    while (child_leaves * lanes < part.leaves) child_leaves *= lanes;
    const std::size_t left = gpulab::divide_up(part.leaves, child_leaves) / 2 * child_leaves;

    const std::span<Key> keys = keys_of(part);
    const auto rekey = [column = table_.values + widest_coordinate(keys), dims = table_.dims](Key old) {
      const Key key = make_key(column[row_in(old) * dims], row_in(old));
      return key ^ (key >> 63 & Key{INT32_MAX} << 32);  // the bits of negative floats are in reverse order
    };
    if (const std::size_t pieces = tasks_for(keys.size(), 4096) / 2; pieces >= 4) {
      Key* spare = tree_.spare_order(chunk_) + part.first_leaf * leaf_points;
      select_keys_in_parallel(keys, left * leaf_points, rekey, spare, pieces);
    } else {
      std::ranges::transform(keys, keys.begin(), rekey);
      select_keys(keys, left * leaf_points);
    }
    return {Part{part.first_leaf, left}, Part{part.first_leaf + left, part.leaves - left}};
  }

  // The coordinate in which a sample of the points lies farthest from its mean.
  std::size_t widest_coordinate(std::span<const Key> keys) const {
    constexpr std::size_t most_samples = 64;
    const std::size_t samples = keys.size() > 16 * most_samples ? most_samples : 16;
    const std::size_t stride = keys.size() / samples;
    std::array<const float*, most_samples> sample;
    for (std::size_t i = 0; i < samples; ++i) sample[i] = table_.row(row_in(keys[i * stride + stride / 2]));

    std::size_t widest = 0;
    float widest_spread = 0;
    for (std::size_t first = 0; first < table_.dims; first += lanes) {
      const auto values = [&](std::size_t i) { return load_up_to(sample[i] + first, table_.dims - first); };
      Floats means = {};
      for (std::size_t i = 0; i < samples; ++i) means += values(i) * (1 / static_cast<float>(samples));
      Floats spreads = {};
      for (std::size_t i = 0; i < samples; ++i) spreads += absolute(values(i) - means);
      if (greatest_lane(spreads) <= widest_spread) continue;
      widest_spread = greatest_lane(spreads);
      widest = first + static_cast<std::size_t>(std::countr_one(mask_below(spreads, broadcast(widest_spread))));
    }
    return widest;
  }

  // Copies its points, and gives its box to its parent. Spare lanes repeat a point until the box is known.
  void fill_leaf(const Part& part) const {
    const std::span<const Key> keys = keys_of(part);
    std::uint32_t* rows = tree_.leaf_rows(chunk_, part.first_leaf);
    for (std::size_t i = 0; i < leaf_points; ++i) rows[i] = row_in(keys[std::min(i, keys.size() - 1)]);
    LeafRow* coordinates = tree_.leaf(chunk_, part.first_leaf);
    for (std::size_t v = 0; v < leaf_vectors; ++v) {
      copy_columns([&](std::size_t lane) { return table_.row(rows[v * lanes + lane]); }, table_.dims,
                   [&](std::size_t d, Floats column) { coordinates[d][v] = column; });
    }
    const auto sides_of = [&](std::size_t d) {
      Sides all{coordinates[d][0], coordinates[d][0]};
      for (const Floats values : coordinates[d]) all = {lesser(all.low, values), greater(all.high, values)};
      return all;
    };
    give_box(0, part.first_leaf, sides_of, *std::min_element(rows, rows + leaf_points));
    for (std::size_t i = keys.size(); i < leaf_points; ++i) {
      for (std::size_t d = 0; d < table_.dims; ++d) coordinates[d][i / lanes][i % lanes] = infinity;
    }
  }

  // Writes one lane of a parent. It is the box around all the lanes of sides_of(d).
  template <class SidesOf>
  void give_box(unsigned level, std::size_t child, const SidesOf& sides_of, std::uint32_t earliest_row) const {
    // Through plain floats, as other threads are writing the other lanes.
    auto* parent = reinterpret_cast<float*>(tree_.sides(chunk_, level + 1, child / lanes)) + child % lanes;
    for (std::size_t d = 0; d < table_.dims; ++d) {
      const Sides all = sides_of(d);
      parent[2 * d * lanes] = least_lane(all.low);
      parent[(2 * d + 1) * lanes] = greatest_lane(all.high);
    }
    tree_.earliest_rows(chunk_, level + 1, child / lanes)[child % lanes] = earliest_row;
  }

  // Gives the boxes of one level to their parents. The leaves have done so already, but missing children have not.
  void complete_boxes(unsigned level) const {
    const std::size_t nodes = level > 0 ? tree_.count_at(level) : 0;
    const std::size_t tasks = std::clamp<std::size_t>(nodes * table_.dims / 1024, 1, tasks_);
    for_each_in_tasks(nodes, tasks, [&](std::size_t node) {
      const std::uint32_t* rows = tree_.earliest_rows(chunk_, level, node);
      const Sides* children = tree_.sides(chunk_, level, node);
      give_box(level, node, [&](std::size_t d) { return children[d]; }, *std::min_element(rows, rows + lanes));
    });
    const auto nothing = [](std::size_t /*d*/) { return Sides{broadcast(infinity), broadcast(-infinity)}; };
    for (std::size_t missing = tree_.count_at(level); missing % lanes != 0; ++missing) {
      give_box(level, missing, nothing, UINT32_MAX);
    }
  }

  const KdTree& tree_;
  Table table_;
  std::size_t chunk_;
  std::size_t rows_;
  std::size_t tasks_;
};

// Takes in `chunk_rows` rows of each chunk of the table: all of them, or a sample.
inline void build_tree(KdTree& tree, const Table& table, std::size_t chunk_rows, unsigned threads) {
  tree.lay_out(table, chunk_rows);
  const auto build_chunks = [&](std::size_t tasks) {
    for_each_in_tasks(table.chunks, std::min(tasks, table.chunks), [&](std::size_t chunk) {
      KdBuilder(tree, chunk, gpulab::divide_up(tasks, table.chunks)).build();
    });
  };
  // Tasks are slower to get going than a loop is.
  if (threads_for(tree_build_cycles(table.chunks, chunk_rows, table.dims) / 4, threads) == 1) return build_chunks(1);
#pragma omp parallel num_threads(threads)
#pragma omp single nowait
  build_chunks(std::size_t{4} * threads);
}

}  // namespace knn::cpu
