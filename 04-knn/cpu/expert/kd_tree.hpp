// A balanced k-d tree for each chunk of a table of points, and how it is built. The searches are in kd_search.hpp.
//
// The points are split in two at the median of the coordinate in which they spread most, and so is each half, down to
// leaves of a few vectors. Every part has a box, the smallest that holds its points. But a node here stands for several
// rounds of splitting, and has a child for each lane of a vector, so one pass over the coordinates tests all their
// boxes. All leaves but the last are full, so no links are stored: child c of node i is number i * lanes + c of the
// level below.
#pragma once

#include "cpu/workspace.hpp"
#include "select.hpp"
#include "threads.hpp"

namespace knn::cpu {

inline constexpr unsigned leaf_vectors = lanes == 16 ? 2 : 4;
inline constexpr unsigned leaf_points = leaf_vectors * lanes;

// Points stored row by row, in equal chunks.
struct Table {
  const float* row(std::size_t index) const { return values + index * dims; }

  const float* values;
  std::size_t dims;
  std::size_t chunk_rows;
  std::size_t chunks;
};

// One coordinate of the points of a leaf. Spare lanes are infinitely far away.
using LeafRow = std::array<Floats, leaf_vectors>;

// One coordinate of the boxes of a node's children. A missing child's box is from +infinity to -infinity.
struct Sides {
  Floats low;
  Floats high;
};

class KdTree {
 public:
  // Only allocates, for tables of this shape or with fewer rows or chunks.
  KdTree(const Table& largest, gpulab::cpu::Workspace& cpu) {
    lay_out(largest);
    order_ = cpu.scratch<Key>(largest.chunks * largest.chunk_rows);
    spare_ = cpu.scratch<Key>(largest.chunks * largest.chunk_rows);
    leaves_ = cpu.scratch<LeafRow>(largest.chunks * chunk_leaves_ * largest.dims);
    leaf_rows_ = cpu.scratch<std::uint32_t>(largest.chunks * chunk_leaves_ * leaf_points);
    sides_ = cpu.scratch<Sides>(largest.chunks * chunk_nodes_ * largest.dims);
    earliest_rows_ = cpu.scratch<std::uint32_t>(largest.chunks * chunk_nodes_ * lanes);
  }

  // Takes in `chunk_rows` rows of each chunk of the table: all of them, or a sample.
  void build(const Table& table, std::size_t chunk_rows, unsigned threads) {
    table_ = table;
    lay_out({table.values, table.dims, chunk_rows, table.chunks});
    threads_ = threads_for(build_cycles(table.chunks, chunk_rows, table.dims) / 4, threads);  // tasks are slow to start
    const auto build_chunks = [this] {
      const std::size_t tasks = tasks_for(table_.chunks * chunk_rows_, chunk_rows_);
      for_each_in_tasks(table_.chunks, tasks, [this](std::size_t chunk) { build_chunk(chunk); });
    };
    if (threads_ == 1) return build_chunks();
#pragma omp parallel num_threads(threads_)
#pragma omp single nowait
    build_chunks();
  }

  static double build_cycles(std::size_t chunks, std::size_t chunk_rows, std::size_t dims) {
    const auto rounds = static_cast<double>(std::bit_width(chunk_rows / leaf_points));
    return static_cast<double>(chunks * chunk_rows) * (12 * rounds + 5 * static_cast<double>(dims));
  }

  const Table& table() const { return table_; }
  std::size_t chunk_rows() const { return chunk_rows_; }
  // Rows that are near each other in this order are near each other in space.
  std::uint32_t row_at(std::size_t place) const { return row_in(order_[place]); }

  // Level 0 has the leaves, and the top level has one node.
  unsigned top_level() const { return top_level_; }
  static std::size_t rows_under(unsigned level) { return std::size_t{leaf_points} << level * std::countr_zero(lanes); }

  LeafRow* leaf(std::size_t chunk, std::size_t index) const {
    return leaves_ + (chunk * chunk_leaves_ + index) * table_.dims;
  }
  std::uint32_t* leaf_rows(std::size_t chunk, std::size_t index) const {
    return leaf_rows_ + (chunk * chunk_leaves_ + index) * leaf_points;
  }
  Sides* sides(std::size_t chunk, unsigned level, std::size_t node) const {
    return sides_ + (chunk * chunk_nodes_ + first_node_[level] + node) * table_.dims;
  }
  // The earliest row under each child. It settles ties without a visit, so that many twins are not slow.
  std::uint32_t* earliest_rows(std::size_t chunk, unsigned level, std::size_t node) const {
    return earliest_rows_ + (chunk * chunk_nodes_ + first_node_[level] + node) * lanes;
  }

 private:
  static constexpr std::uint32_t no_row = UINT32_MAX;

  // A run of leaves whose points are known, but not yet in order.
  struct Part {
    std::size_t chunk;
    std::size_t first_leaf;
    std::size_t leaves;
  };

  std::size_t count_at(unsigned level) const { return gpulab::divide_up(chunk_rows_, rows_under(level)); }

  void lay_out(const Table& shape) {
    chunk_rows_ = shape.chunk_rows;
    chunk_leaves_ = count_at(0);
    chunk_nodes_ = 0;
    for (top_level_ = 1;; ++top_level_) {
      first_node_[top_level_] = chunk_nodes_;
      chunk_nodes_ += count_at(top_level_);
      if (count_at(top_level_) == 1) break;
    }
  }

  std::span<Key> keys_of(const Part& part) const {
    const std::size_t first = part.first_leaf * leaf_points;
    return {order_ + part.chunk * chunk_rows_ + first, std::min(part.leaves * leaf_points, chunk_rows_ - first)};
  }

  // The coordinate in which a sample of the points lies farthest from its mean.
  std::size_t widest_coordinate(std::span<const Key> keys) const {
    constexpr std::size_t most_samples = 64;
    const std::size_t samples = keys.size() > 16 * most_samples ? most_samples : 16;
    std::array<const float*, most_samples> sample;
    for (std::size_t i = 0; i < samples; ++i)
      sample[i] = table_.row(row_in(keys[(2 * i + 1) * keys.size() >> std::bit_width(samples)]));
    std::size_t widest = 0;
    float widest_spread = 0;
    for (std::size_t first = 0; first < table_.dims; first += lanes) {
      const auto values = [&](std::size_t i) { return load_up_to(sample[i] + first, table_.dims - first); };
      Floats means = {};
      for (std::size_t i = 0; i < samples; ++i) means += values(i) * (1 / static_cast<float>(samples));
      Floats spreads = {};
      for (std::size_t i = 0; i < samples; ++i) spreads += absolute(values(i) - means);
      if (!(greatest_lane(spreads) > widest_spread)) continue;
      widest_spread = greatest_lane(spreads);
      widest = first + static_cast<std::size_t>(std::countr_one(mask_below(spreads, broadcast(widest_spread))));
    }
    return widest;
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
      select_keys_in_parallel(keys, left * leaf_points, rekey, spare_ + (keys.data() - order_), pieces);
    } else {
      std::ranges::transform(keys, keys.begin(), rekey);
      select_keys(keys, left * leaf_points);
    }
    return {Part{part.chunk, part.first_leaf, left}, Part{part.chunk, part.first_leaf + left, part.leaves - left}};
  }

  // Into how many tasks to divide the work on this many rows: four for each thread in all, but none too small.
  std::size_t tasks_for(std::size_t rows, std::size_t least_rows) const {
    const std::size_t share = gpulab::divide_up(4 * rows * threads_, table_.chunks * chunk_rows_);
    return threads_ == 1 ? 1 : std::clamp<std::size_t>(rows / least_rows, 1, share);
  }

  void build_chunk(std::size_t chunk) const {
    const bool is_sample = chunk_rows_ < table_.chunk_rows;
    const auto take_row = [&](std::size_t i) {
      const std::size_t row = is_sample ? scattered(i, chunk_rows_, table_.chunk_rows) : i;
      order_[chunk * chunk_rows_ + i] = static_cast<Key>(chunk * table_.chunk_rows + row);
    };
    for_each_in_tasks(chunk_rows_, tasks_for(chunk_rows_, 16384), take_row);
#pragma omp taskgroup
    build_part({chunk, 0, chunk_leaves_});
    for (unsigned level = 0; level < top_level_; ++level) complete_boxes(chunk, level);
  }

  void build_part(Part part) const {
    if (part.leaves == 1) return fill_leaf(part);
    const std::array<Part, 2> halves = split(part);
    if (tasks_for(part.leaves * leaf_points, 256) > 1) {
#pragma omp task
      build_part(halves[0]);
    } else {
      build_part(halves[0]);
    }
    build_part(halves[1]);
  }

  // Copies its points, and gives its box to its parent. Spare lanes repeat a point until the box is known.
  void fill_leaf(const Part& part) const {
    const std::span<const Key> keys = keys_of(part);
    std::uint32_t* rows = leaf_rows(part.chunk, part.first_leaf);
    for (std::size_t i = 0; i < leaf_points; ++i) rows[i] = row_in(keys[std::min(i, keys.size() - 1)]);
    LeafRow* coordinates = leaf(part.chunk, part.first_leaf);
    for (std::size_t v = 0; v < leaf_vectors; ++v) {
      copy_columns([&](std::size_t lane) { return table_.row(rows[v * lanes + lane]); }, table_.dims,
                   [&](std::size_t d, Floats column) { coordinates[d][v] = column; });
    }
    const auto sides_of = [&](std::size_t d) {
      Sides all{coordinates[d][0], coordinates[d][0]};
      for (const Floats values : coordinates[d]) all = {lesser(all.low, values), greater(all.high, values)};
      return all;
    };
    give_box(part.chunk, 0, part.first_leaf, sides_of, *std::min_element(rows, rows + leaf_points));
    for (std::size_t i = keys.size(); i < leaf_points; ++i) {
      for (std::size_t d = 0; d < table_.dims; ++d) coordinates[d][i / lanes][i % lanes] = infinity;
    }
  }

  // Writes one lane of a parent. It is the box around all the lanes of sides_of(d).
  template <class SidesOf>
  void give_box(std::size_t chunk, unsigned level, std::size_t child, const SidesOf& sides_of,
                std::uint32_t earliest_row) const {
    // Through plain floats, as other threads are writing the other lanes.
    auto* parent = reinterpret_cast<float*>(sides(chunk, level + 1, child / lanes)) + child % lanes;
    for (std::size_t d = 0; d < table_.dims; ++d) {
      const Sides all = sides_of(d);
      parent[2 * d * lanes] = least_lane(all.low);
      parent[(2 * d + 1) * lanes] = greatest_lane(all.high);
    }
    earliest_rows(chunk, level + 1, child / lanes)[child % lanes] = earliest_row;
  }

  // Gives the boxes of one level to their parents. The leaves have done so already, but missing children have not.
  void complete_boxes(std::size_t chunk, unsigned level) const {
    const std::size_t nodes = level > 0 ? count_at(level) : 0;
    for_each_in_tasks(nodes, tasks_for(chunk_rows_, 1024 * rows_under(level) / table_.dims + 1), [&](std::size_t node) {
      const std::uint32_t* rows = earliest_rows(chunk, level, node);
      const Sides* children = sides(chunk, level, node);
      give_box(chunk, level, node, [&](std::size_t d) { return children[d]; }, *std::min_element(rows, rows + lanes));
    });
    const auto nothing = [](std::size_t /*d*/) { return Sides{broadcast(infinity), broadcast(-infinity)}; };
    for (std::size_t missing = count_at(level); missing % lanes != 0; ++missing) {
      give_box(chunk, level, missing, nothing, no_row);
    }
  }

  Table table_{};
  std::size_t chunk_rows_ = 0;
  std::size_t chunk_leaves_ = 0;
  std::size_t chunk_nodes_ = 0;
  unsigned top_level_ = 0;
  unsigned threads_ = 1;
  std::array<std::size_t, 16> first_node_{};  // of each level, among the nodes of a chunk

  Key* order_ = nullptr;
  Key* spare_ = nullptr;
  LeafRow* leaves_ = nullptr;
  std::uint32_t* leaf_rows_ = nullptr;
  Sides* sides_ = nullptr;
  std::uint32_t* earliest_rows_ = nullptr;
};

}  // namespace knn::cpu
