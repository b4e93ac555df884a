#include "generators.hpp"
#include "problem.hpp"
#include "testing/backends.hpp"

namespace gpulab::testing {
namespace {

Json search_result(int nodes, int edges, int max_depth, int sum_of_depths) {
  return {{"nodes_visited", nodes},
          {"edges_visited", edges},
          {"max_depth", max_depth},
          {"sum_of_depths", sum_of_depths},
          {"search_depth", max_depth + 1}};
}

GPULAB_TEST_ON(Ladder, "cpu", "cuda", "opencl", "sim");

TEST_P(Ladder, DepthInAGridIsRowPlusColumn) {
  for (const int side : {1, 2, 17, 67}) {
    expect_result({"--generate", "grid:" + std::to_string(side), "--block-size", "33,256"},
                  search_result(side * side, 4 * side * (side - 1), 2 * (side - 1), side * side * (side - 1)));
  }
}

TEST_P(Ladder, IsRightOnKroneckerGraphs) {
  for (const char* size : {"1", "257", "10007"}) solve({"--size", size, "--source", "largest-degree"});
}

TEST_P(Ladder, FollowsEdgesAsStoredUnlessUndirected) {
  const Arguments path{"--input", data_file("directed-path.mtx")};
  expect_result(path, search_result(4, 3, 3, 6));
  expect_result(path + Arguments{"--source", "3"}, search_result(2, 1, 1, 1));
  expect_result(path + Arguments{"--source", "3", "--undirected"}, search_result(4, 6, 2, 4));
}

TEST_P(Ladder, ReadsUsersFiles) {
  expect_result({"--input", data_file("isolated-source.mtx")}, search_result(1, 0, 0, 0));
  for (const char* name : {"sparse-ids.txt", "byte-order-mark.csv", "edges.txt.gz"}) {
    expect_result({"--input", data_file(name)}, search_result(3, 2, 2, 3));
  }
}

TEST_F(OclgrindTest, EveryVariantIsClean) { expect_clean({"--size", "263", "--source", "largest-degree"}); }

TEST(Check, NamesTheVertexByItsOwnId) {
  bfs::Problem problem(bfs::Graph({3, {{0, 1}}, false, {10, 20, 30}}), 0);
  const auto verdict = [&](std::vector<std::uint32_t> depths) {
    problem.depths = std::move(depths);
    return message_of<WrongAnswer>([&] { problem.check(); });
  };
  problem.depths = {0, 1, bfs::unreached};
  EXPECT_NO_THROW(problem.check());
  EXPECT_THAT(verdict({0, bfs::unreached, bfs::unreached}), HasSubstr("vertex 20 is unreached, expected 1"));
  EXPECT_THAT(verdict({0, 1, UINT32_MAX}), HasSubstr("(never written), expected unreached"));
}

TEST(Kronecker, IsSeededSkewedAndShuffled) {
  const bfs::Graph graph(bfs::generate_kronecker(4096, 1, {}));
  EXPECT_EQ(graph.targets, bfs::Graph(bfs::generate_kronecker(4096, 1, {})).targets);
  EXPECT_NE(graph.targets, bfs::Graph(bfs::generate_kronecker(4096, 2, {})).targets);
  bfs::Vertex hub = 0;
  for (bfs::Vertex v = 0; v < graph.vertices(); ++v)
    hub = graph.neighbours(v).size() > graph.neighbours(hub).size() ? v : hub;
  EXPECT_GT(graph.neighbours(hub).size(), 20 * graph.targets.size() / graph.vertices());
  EXPECT_NE(hub, 0);
}

TEST(Program, WritesDepthsUnderTheFilesOwnIds) {
  const Outcome outcome = run(
      {"--input", data_file("sparse-ids.txt"), "--source", "20", "--backend", "cpu", "--no-timing", "--output", "-"});
  EXPECT_EQ(outcome.out, "vertex,depth\n10,-1\n20,0\n5000000000,1\n");
}

TEST(Program, RefusesWhatHasNoAnswer) {
  EXPECT_THAT(refusal({"--input", data_file("sparse-ids.txt"), "--source", "0"}), HasSubstr("no vertex has the id 0"));
  EXPECT_THAT(refusal({"--input", data_file("no-vertices.mtx")}), HasSubstr("no vertices"));
  EXPECT_THAT(refusal({"--input", data_file("counts-from-zero.mtx")}), HasSubstr("line 3"));
  EXPECT_THAT(refusal({"--input", data_file("cut-short.mtx")}), HasSubstr("declares 7"));
  EXPECT_THAT(refusal({"--input", data_file("huge-claim.mtx")}), HasSubstr("bytes"));
  EXPECT_THAT(refusal({"--generate", "kron:40"}), HasSubstr("bytes"));
  EXPECT_THAT(refusal({"--generate", "ring:5"}), HasSubstr("ring:5"));
}

}  // namespace
}  // namespace gpulab::testing
