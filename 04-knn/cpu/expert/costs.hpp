#pragma once

#include <cmath>

#include "panels.hpp"
#include "words.hpp"

namespace knn::cpu {

inline double plain_panel_cycles(const Search& search, std::size_t queries) {
  return panel_vectors * (static_cast<double>(queries) * (search.dims + 1.5) + 5.0 * (search.dims + lanes));
}
inline double product_panel_cycles(const Search& search, std::size_t queries) {
  return panel_vectors * static_cast<double>(queries) * (static_cast<double>(words_for(search.dims)) / 2 + 1.5);
}
inline double rerank_cycles(const Search& search) { return 20 + 6.0 * search.dims / lanes; }
inline double blocked_cycles(const Search& search) {
  return plain_panel_cycles(search, search.chunk_queries()) * search.n / panel_points + 500.0 * search.query_count();
}
inline double product_cycles(const Search& search) { return blocked_cycles(search); }
inline double least_visits(const Search& search) { return 4 + search.k / 16.0; }
inline double tree_search_cycles(const Search& search, double visits) {
  return search.query_count() * visits * (60.0 + 4 * search.dims);
}

}  // namespace knn::cpu
