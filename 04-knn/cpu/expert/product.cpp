// Filter and rerank: a matrix product of quantised copies rules out most points, and only the rest get exact scores.
//
// |q - p|^2 is |q|^2 + |p|^2 - 2 q.p, and q.p needs no subtraction, so it takes half the instructions of a plain score.
// With coordinates of one byte it takes an eighth; see words.hpp. The bound that keeps the answer exact is in grid.hpp.
// Where that bound lets too many points through, as it does in tight clusters, a panel is met plainly instead, and the
// product is then left out for more and more panels. So no data costs much more than it does in blocked.cpp.
//
// Still slow because: every query meets every point. See tree.cpp.
#include "costs.hpp"
#include "cpu/job.hpp"
#include "grid.hpp"
#include "scan.hpp"

namespace knn::cpu {
namespace {

constexpr unsigned tile_queries = 6;  // their sums take three quarters of the vector registers

// The quantised points. A panel has a row of first sums, and then its rows of words.
struct Copy {
  const WordRow* panel(std::size_t chunk, std::size_t index) const {
    return rows + (chunk * panels + index) * (words + 1);
  }

  Grid grid;
  WordRow* rows;
  std::size_t panels;  // of each chunk
  std::size_t words;   // of each point
  float squared_move;  // the most of any point
};

// A query of the block, with a bit for each point of the panel that passed its limit.
struct Hit {
  std::uint64_t mask;
  std::size_t q;
};

// The product for the tile that starts at `first_q`. `queries` has the first word of each of its queries, then the
// second of each, and so on. Adds to the list at `hits`, without a branch, and returns its new end.
Hit* filter_tile(const Word* queries, const Word* limits, std::size_t first_q, const WordRow* panel, std::size_t words,
                 Hit* hits) {
  Words sums[tile_queries][panel_vectors];
#pragma GCC unroll 6
  for (auto& query_sums : sums) {
    for (unsigned v = 0; v < panel_vectors; ++v) query_sums[v] = panel[0][v];
  }
  for (std::size_t word = 0; word < words; ++word) {
#pragma GCC unroll 6
    for (unsigned q = 0; q < tile_queries; ++q) {
      for (unsigned v = 0; v < panel_vectors; ++v) {
        sums[q][v] = add_products(sums[q][v], queries[word * tile_queries + q], panel[word + 1][v]);
      }
    }
  }
#pragma GCC unroll 6
  for (unsigned q = 0; q < tile_queries; ++q) {
    std::uint64_t mask = 0;
    for (unsigned v = 0; v < panel_vectors; ++v) {
      mask |= std::uint64_t{mask_above(sums[q][v], limits[first_q + q])} << v * lanes;
    }
    *hits = {mask, first_q + q};
    hits += mask != 0 ? 1 : 0;
  }
  return hits;
}

// Exact scores for a vector's worth of pairs. Each is added up in the same order as in a panel, so it is the same.
[[gnu::noinline]] Floats score_pairs(const float* const* queries, const float* const* points, std::size_t dims) {
  Floats scores = {};
  for (std::size_t first = 0; first < dims; first += lanes) {
    Square gaps;
#pragma GCC unroll 16
    for (unsigned pair = 0; pair < lanes; ++pair) {
      gaps[pair] = load_up_to(points[pair] + first, dims - first) - load_up_to(queries[pair] + first, dims - first);
    }
    gaps = transpose(gaps);
#pragma GCC unroll 16
    for (const Floats column : gaps) scores = add_gaps<Norm::euclidean>(scores, column);
  }
  return scores;
}

// One thread's search of one share.
class BlockSearch {
 public:
  // `rows` and `query_words` are the thread's own.
  BlockSearch(const Task& task, const Copy& copy, const Share& share, PanelRow* rows, WordRow* query_words)
      : task_(task),
        copy_(copy),
        share_(share),
        rows_(rows),
        tiles_(reinterpret_cast<Word*>(query_words + copy.words)) {
    limits_.fill(std::numeric_limits<Word>::max());  // for the spare places of the last tile
    for (std::size_t first = 0; first < queries(); first += panel_points) quantise_queries(first, query_words);
  }

  // The rows that `query_words` needs: those of one panel, and then room for the words of whole tiles.
  static std::size_t query_rows(std::size_t block_queries, std::size_t words) {
    return (1 + gpulab::divide_up(block_queries + tile_queries, panel_points)) * words;
  }

  void run() {
    constexpr std::size_t longest_rest = 64;
    std::size_t rest = 0;  // panels to meet plainly, after one for which the product did not pay
    for (std::size_t panel = share_.first_panel; panel < share_.end_panel;) {
      if (filter_and_rerank(panel++)) {
        rest = 0;
        continue;
      }
      rest = std::min(rest + rest / 2 + 1, longest_rest);
      for (const std::size_t end = std::min(panel + rest, share_.end_panel); panel < end; ++panel) {
        meet_plainly<Norm::euclidean>(task_, share_.collectors, share_.chunk, panel, rows_);
      }
      for (std::size_t q = 0; q < queries(); ++q) update_limit(q);
    }
    if (waiting_ > 0) rerank_waiting();
  }

 private:
  std::size_t queries() const { return share_.collectors.size(); }
  void update_limit(std::size_t q) { limits_[q] = bounds_[q].limit(share_.collectors[q]->threshold()); }

  void quantise_queries(std::size_t first, WordRow* words) {
    const std::size_t dims = task_.search.dims;
    const std::size_t count = std::min<std::size_t>(queries() - first, panel_points);
    Prefetcher none;
    fill_panel(task_.query(share_.first_query + first), count, dims, dims, rows_, none);
    const Measures measures = quantise_panel(copy_.grid, rows_, dims, words, none);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t q = first + i;
      const std::size_t v = i / lanes;
      const std::size_t lane = i % lanes;
      Word* tile = tiles_ + q / tile_queries * tile_queries * copy_.words;
      for (std::size_t word = 0; word < copy_.words; ++word) {
        tile[word * tile_queries + q % tile_queries] = with_query_offset(words[word][v][lane]);
      }
      bounds_[q] =
          Bound(copy_.grid, dims, measures.squared_length[v][lane], measures.squared_move[v][lane], copy_.squared_move);
      update_limit(q);
    }
  }

  // Returns whether that was quicker than meeting the panel plainly.
  bool filter_and_rerank(std::size_t panel) {
    const WordRow* rows = copy_.panel(share_.chunk, panel);
    Prefetcher ahead(rows + copy_.words + 1, panel + 1 < share_.end_panel ? copy_.words + 1 : 0);
    std::array<Hit, most_block_queries> all_hits;
    Hit* end = all_hits.data();
    for (std::size_t q = 0; q < queries(); q += tile_queries) {
      ahead.ask_for(copy_.words / 4 + 1);
      end = filter_tile(tiles_ + q * copy_.words, limits_.data(), q, rows, copy_.words, end);
    }
    const std::span<const Hit> hits(all_hits.data(), end);
    std::size_t pairs = 0;
    for (const Hit& hit : hits) pairs += static_cast<std::size_t>(std::popcount(hit.mask));

    const double one_by_one = static_cast<double>(pairs) * costs_.rerank_pair();
    const double plainly = costs_.plain_panel(hits.size());
    one_by_one < plainly ? rerank_pairs(hits, panel) : rerank_plainly(hits, panel);
    return costs_.product_panel(queries()) + std::min(one_by_one, plainly) < costs_.plain_panel(queries());
  }

  void rerank_plainly(std::span<const Hit> hits, std::size_t panel) {
    std::array<Collector*, most_block_queries> collectors;
    for (std::size_t i = 0; i < hits.size(); ++i) collectors[i] = share_.collectors[hits[i].q];
    meet_plainly<Norm::euclidean>(task_, {collectors.data(), hits.size()}, share_.chunk, panel, rows_);
    for (const Hit& hit : hits) update_limit(hit.q);
  }

  // Pairs wait until they fill a vector, and meanwhile their points come from memory.
  void rerank_pairs(std::span<const Hit> hits, std::size_t panel) {
    const PanelPlace place(task_.search, share_.chunk, panel);
    for (const Hit& hit : hits) {
      for_each_bit(hit.mask, [&](unsigned column) {
        if (column >= place.count) return;
        Prefetcher(task_.point(place.first_point + column), task_.search.dims).ask_for(8);
        pairs_[waiting_++] = {hit.q, place.first_point + column};
        if (waiting_ == lanes) rerank_waiting();
      });
    }
  }

  void rerank_waiting() {
    const float* query_of[lanes];
    const float* point_of[lanes];
    for (std::size_t i = 0; i < lanes; ++i) {
      const Pair pair = pairs_[i < waiting_ ? i : 0];
      query_of[i] = task_.query(share_.first_query + pair.q);
      point_of[i] = task_.point(pair.point);
    }
    const Floats scores = score_pairs(query_of, point_of, task_.search.dims);
    for (std::size_t i = 0; i < waiting_; ++i) {
      share_.collectors[pairs_[i].q]->offer(pairs_[i].point, scores[i]);
      update_limit(pairs_[i].q);
    }
    waiting_ = 0;
  }

  struct Pair {
    std::size_t q;
    std::uint32_t point;
  };

  const Task& task_;
  const Copy& copy_;
  const Share& share_;
  Costs costs_{task_.search, 1};
  PanelRow* rows_;
  Word* tiles_;
  std::array<Bound, most_block_queries> bounds_;
  std::array<Word, most_block_queries> limits_{};
  std::array<Pair, lanes> pairs_{};
  std::size_t waiting_ = 0;
};

static_assert(most_block_queries % tile_queries == 0);

// Returns the greatest squared move among the panel's points.
float quantise_points(const Task& task, const Copy& copy, std::size_t panel, PanelRow* rows) {
  const std::size_t dims = task.search.dims;
  const PanelPlace place(task.search, panel / copy.panels, panel % copy.panels);
  const PanelPlace next(task.search, panel / copy.panels, panel % copy.panels + 1);
  Prefetcher ahead(task.point(next.first_point), next.count * dims);
  fill_panel(task.point(place.first_point), place.count, dims, dims, rows, ahead);
  WordRow* out = copy.rows + panel * (copy.words + 1);
  const Measures measures = quantise_panel(copy.grid, rows, dims, out + 1, ahead);
  Floats most = {};
  for (unsigned v = 0; v < panel_vectors; ++v) {
    out[0][v] = first_sums(measures, v);
    most = greater(most, measures.squared_move[v]);
  }
  return greatest_lane(most);
}

}  // namespace

Plan product(const Job& job, Workspace& cpu) {
  const Search search = job.search;
  if (search.norm != Norm::euclidean) throw gpulab::Skip("a product gives only the Euclidean distance");
  if (search.dims > most_product_dims) throw gpulab::Skip("its sums hold at most 2^15 dimensions");
  const Scan scan(job, cpu);
  const std::size_t words = words_for(search.dims);
  const std::size_t panels = search.chunks * chunk_panels(search);
  const std::size_t query_rows = BlockSearch::query_rows(scan.block_queries(), words);
  auto* point_words = cpu.scratch<WordRow>(panels * (words + 1));
  auto* query_words = cpu.scratch<WordRow>(scan.threads() * query_rows);
  auto* squared_moves = cpu.scratch<float>(panels);
  auto* centre = cpu.scratch<float>(search.dims);

  return {[=] {
    Copy copy{fit_grid(job, centre), point_words, chunk_panels(search), words, 0};
    const unsigned threads = threads_for(static_cast<double>(panels) * Costs(search, 1).plain_panel(8), scan.threads());
    share_out_runs(threads, panels, 64, [&](unsigned worker, std::size_t first, std::size_t end) {
      for (std::size_t panel = first; panel < end; ++panel) {
        squared_moves[panel] = quantise_points(job, copy, panel, scan.panel_of(worker));
      }
    });
    copy.squared_move = *std::max_element(squared_moves, squared_moves + panels);
    scan.run([&](unsigned worker, const Share& share) {
      BlockSearch(job, copy, share, scan.panel_of(worker), query_words + worker * query_rows).run();
    });
  }};
}

}  // namespace knn::cpu
