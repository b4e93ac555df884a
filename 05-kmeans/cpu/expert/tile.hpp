// The search that the CPU's expert steps share: a tile of points, side by side in vectors, meets a list of centroids.
//
// Each lane has its own point, so finding the nearest centroid needs no branch. The tile meets several centroids at a
// time, and so each load feeds several multiply-adds, as in a matrix product.
#pragma once

#include <span>
#include <vector>

#include "cpu/expert/team.hpp"
#include "cpu/expert/vectors.hpp"

namespace kmeans::cpu {

inline constexpr std::size_t tile_vectors = 3;
inline constexpr std::size_t tile_points = tile_vectors * lanes;

// Numbers of points or of clusters, in rising order.
using Indexes = std::span<const std::uint32_t>;

// The scores of scores.hpp take half the arithmetic of distances, but can leave the nearest centroid in doubt.
enum class Measure : std::uint8_t { distances, scores };

// The centroids, and the form of them that scores need.
struct Centroids {
  Centroids(Shape sizes, const float* coordinates) : shape(sizes), exact(coordinates) {}
  void choose_centre(const float* points);
  void prepare_scores(Team team);

  Shape shape;
  const float* exact;
  std::vector<float> centre;
  std::vector<float> centred;
  std::vector<float> half_norms;  // less their slacks
  std::vector<float> slacks;
};

// What a search has proved of each point's squared distances, whatever the rounding was. The cluster is surely the
// nearest of those searched if `most` is less than `others_least`.
struct alignas(Floats) Found {
  std::uint32_t clusters[tile_points];
  float least[tile_points];
  float most[tile_points];
  float others_least[tile_points];
};

class Tile {
 public:
  Tile(const float* points, const Centroids& centroids);

  // Each takes as many of these points as a tile holds, and the search that follows fetches the next ones from memory.
  // Those are the rest, or if there are none, `after`.
  void gather(Indexes points, Measure measure, Indexes after = {});
  void take(std::size_t first, std::size_t end, Measure measure);

  // A tie goes to the lowest cluster. Results are written for a whole tile, and mean nothing past its points.
  void search(Indexes clusters, Found& found);
  // Labels the points from `first` to `end` by distances, a tile at a time. `labels` needs room for whole tiles.
  void label(std::size_t first, std::size_t end, Indexes clusters, std::uint32_t* labels);

 private:
  // One coordinate of every point.
  struct Row {
    Floats vectors[tile_vectors];
  };

  template <unsigned dims>
  void take_whole_run(const float* points);
  void gather_addresses(std::size_t count, Measure measure);
  void gather_vector(std::size_t v);
  template <Measure measure, std::size_t vectors, std::size_t together, class Ranking>
  void rank(Indexes clusters, Ranking* rankings);
  template <Measure measure, std::size_t vectors>
  void search_with(Indexes clusters, Found& found);

  Row norms_{};  // the squared distances from the centre
  const float* points_;
  const Centroids& centroids_;
  Shape shape_;
  std::vector<Row> rows_;
  std::vector<float> last_points_;
  std::size_t count_ = 0;
  Measure measure_ = Measure::distances;
  const float* addresses_[tile_points] = {};
  const float* upcoming_[tile_points] = {};
  std::size_t fetched_ = tile_points;  // how many of those have been asked for
};

}  // namespace kmeans::cpu
