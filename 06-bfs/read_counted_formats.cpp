// Matrix Market and DIMACS. Both declare their size in a header, and count vertices from 1.
#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "harness/terminal.hpp"
#include "io/row_splitter.hpp"
#include "read_graph.hpp"

namespace bfs {
namespace {

using gpulab::InputFile;
using gpulab::Row;

// Holds a file to its header: every vertex in range, and exactly as many edges as it declared.
class DeclaredEdges {
 public:
  // `vertices` and `edges` are cells of the header.
  DeclaredEdges(const InputFile& file, const Row& header, std::size_t vertices, std::size_t edges, bool is_undirected,
                const Budget& budget)
      : file_(file), declared_(whole_number(header, edges)), last_line_(header.line) {
    list_.vertices = whole_number(header, vertices);
    list_.is_undirected = is_undirected;
    if (list_.vertices == 0) throw file.error(header.line, "the graph has no vertices");
    budget.require_room(static_cast<double>(list_.vertices), static_cast<double>(declared_), is_undirected,
                        fmt::format("{}: line {}: the graph that it declares", file.path, header.line));
    constexpr std::size_t shortest_line = 4;
    list_.edges.reserve(std::min<std::size_t>(declared_, file.bytes.size() / shortest_line));
  }

  // The edge's ends are the cell `first` and the one after it.
  void add(const Row& row, std::size_t first) {
    if (list_.edges.size() == declared_) {
      throw file_.error(row.line, fmt::format("one entry more than the {} that the header declares", declared_));
    }
    if (list_.edges.empty()) width_ = std::max(row.cells.size(), first + 2);
    if (row.cells.size() != width_) {
      throw file_.error(row.line, fmt::format("a ragged entry: it has {} cells, not {}", row.cells.size(), width_));
    }
    list_.edges.push_back({vertex(row, first), vertex(row, first + 1)});
    last_line_ = row.line;
    if (list_.edges.size() % 1'000'000 == 0) gpulab::show_progress(fmt::format("reading: line {}", row.line));
  }

  EdgeList finish() {
    if (list_.edges.size() == declared_) return std::move(list_);
    throw file_.error(last_line_, fmt::format("the file is cut short: the header declares {} entries, and there are {}",
                                              declared_, list_.edges.size()));
  }

 private:
  std::uint64_t whole_number(const Row& row, std::size_t cell) const {
    if (const auto number = parse_whole_number(row.cells[cell])) return *number;
    throw file_.error(row.line, gpulab::quote(row.cells[cell]) + " is not a whole number of at most 64 bits");
  }

  Vertex vertex(const Row& row, std::size_t cell) const {
    const std::uint64_t number = whole_number(row, cell);
    if (number >= 1 && number <= list_.vertices) return static_cast<Vertex>(number - 1);
    throw file_.error(
        row.line, fmt::format("there is no vertex {}: this format counts from 1, and the header declares {}", number,
                              list_.vertices));
  }

  const InputFile& file_;
  std::uint64_t declared_;
  std::size_t last_line_;
  std::size_t width_ = 0;
  EdgeList list_;
};

// Whether the banner says that only one triangle is stored. Values are never read, so their field does not matter.
bool is_symmetric(const InputFile& file) {
  const std::vector<std::string> words = opening_words(file);
  const auto says = [&](std::initializer_list<std::string_view> any) {
    return std::ranges::find_first_of(words, any) != words.end();
  };
  if (says({"array"})) throw file.error(1, "a dense array is not a graph; save the matrix in coordinate form");
  if (says({"symmetric", "skew-symmetric", "hermitian"})) return true;
  if (says({"general", "unsymmetric", "asymmetric"})) return false;
  throw file.error(1,
                   "no banner says whether the matrix is general or symmetric, as in "
                   "'%%MatrixMarket matrix coordinate pattern general'; if this is an edge list, name it .txt");
}

}  // namespace

EdgeList read_matrix_market(const InputFile& file, const ReadOptions& options) {
  const bool is_undirected = is_symmetric(file) || options.is_undirected;
  gpulab::RowSplitter rows(file.text(), gpulab::Separator::space, gpulab::Quotes::are_plain);
  Row row;
  if (!rows.next(row)) throw file.error("it ends before the line that gives its size");
  if (row.cells.size() != 3) throw file.error(row.line, "the size should stand here, as rows, columns and entries");
  if (parse_whole_number(row.cells[0]) != parse_whole_number(row.cells[1])) {
    throw file.error(row.line, fmt::format("a graph's matrix is square, and this one is {} by {}",
                                           gpulab::quote(row.cells[0]), gpulab::quote(row.cells[1])));
  }
  DeclaredEdges edges(file, row, 0, 2, is_undirected, options.budget);
  while (rows.next(row)) edges.add(row, 0);
  return edges.finish();
}

EdgeList read_dimacs(const InputFile& file, const ReadOptions& options) {
  gpulab::RowSplitter rows(file.text(), gpulab::Separator::space, gpulab::Quotes::are_plain);
  std::optional<DeclaredEdges> edges;
  for (Row row; rows.next(row);) {
    if (row.cells[0] == "c") continue;
    if (edges && row.cells[0] == "a") {
      edges->add(row, 1);
    } else if (!edges && row.cells[0] == "p" && row.cells.size() == 4) {
      edges.emplace(file, row, 2, 3, options.is_undirected, options.budget);
    } else {
      throw file.error(row.line,
                       fmt::format("a line that starts with {} stands where DIMACS has {}", gpulab::quote(row.cells[0]),
                                   edges ? "'a FROM TO WEIGHT'" : "'p sp VERTICES EDGES'"));
    }
  }
  if (!edges) throw file.error("it lacks the line 'p sp VERTICES EDGES'");
  return edges->finish();
}

}  // namespace bfs
