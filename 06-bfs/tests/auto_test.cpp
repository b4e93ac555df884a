// `auto` on graphs that make it change its method, and with too little memory for some of them.
#include <fmt/format.h>

#include "test_graph.hpp"

namespace gpulab::testing {
namespace {

class Auto : public BackendTest {
 protected:
  static bool is_on_cpu() { return GetParam() == "cpu"; }

  // The program checks every depth and parent itself, and this checks their sums against the graph's own.
  static Json search(const TestGraph& graph, const Arguments& flags) {
    const TemporaryFolder folder;
    const Json result = solve(graph.write(folder) + flags + Arguments{"--variant", GetParam() + "/auto"}).at(0);
    const Json expected = graph.result();
    for (const auto& [key, value] : expected.items()) EXPECT_EQ(result.at(key), value) << key;
    return result;
  }

  static std::string picked(const TestGraph& graph, const Arguments& flags = {"--predecessors"}) {
    return search(graph, flags).at("picked");
  }
};

INSTANTIATE_TEST_SUITE_P(, Auto, ::testing::Values("cpu", "cuda", "opencl", "sim"),
                         [](const auto& backend) { return backend.param; });

TEST_P(Auto, LeavesAChainToOneCoreOrBlock) {
  EXPECT_EQ(picked(TestGraph(20000, 1, true).path(0, 700)), is_on_cpu() ? "one-core" : "one-block");
}

// A chain, a long narrow stretch, a hub at the end of that, and a chain again. Running ahead has to be rolled back.
TEST_P(Auto, UsesEveryMethodInOneSearch) {
  for (const bool is_undirected : {false, true}) {
    const TestGraph graph = TestGraph(30000, 2, is_undirected)
                                .path(0, 20)
                                .star(20, 21, 170)
                                .ribbon(21, 150, 25)
                                .star(3700, 4000, 15999)
                                .tangle(4000, 28000, 20000)
                                .path(28000, 28100)
                                .funnel(15000, 15010, 28000);
    const Json result = search(graph, {"--predecessors", "--levels"});
    const std::string methods = result["picked"];
    EXPECT_THAT(methods, AllOf(HasSubstr(is_on_cpu() ? "one-core" : "run-ahead"), HasSubstr("bottom-up")));
    EXPECT_EQ(result["level_bottom_up"].size(), result["search_depth"]);
  }
}

// Wide enough for a team of cores, and too narrow for bottom-up.
TEST_P(Auto, SharesOutLevelsOfThousands) {
  const TestGraph graph = TestGraph(40000, 5, true).star(0, 1, 3000).ribbon(1, 3000, 13).path(39000, 39020);
  EXPECT_THAT(picked(graph), HasSubstr(is_on_cpu() ? "team" : "top-down"));
}

// A packed row has room for 4 edges. A block's list has room for 768 in OpenCL, and for 3,072 in CUDA.
TEST_P(Auto, TakesRowsThatJustFitAndThatJustDoNot) {
  for (const unsigned room : {768U, 3072U}) {
    TestGraph graph(20000, room, false);
    graph.star(0, 1, 3).star(1, 4, 7).star(4, 8, 12).path(12, 100).star(100, 101, 200).ribbon(101, 100, 24);
    for (unsigned i = 0; i < 3; ++i) {
      const unsigned first = 3000 + i * (room + 1);
      graph.star(2441 + i, first, first + room - 2 + i);
    }
    EXPECT_THAT(picked(graph), HasSubstr(is_on_cpu() ? "one-core" : "run-ahead"));
  }
}

// The long way round is thin, so a block that runs ahead on it can come first to the vertices where the two meet.
TEST_P(Auto, MendsDetours) {
  const TestGraph graph = TestGraph(12000, 3, true)
                              .path(0, 10)
                              .star(10, 11, 110)
                              .ribbon(11, 100, 60)
                              .tangle(1500, 6000, 40)
                              .star(3000, 6100, 6400);
  EXPECT_THAT(picked(graph), HasSubstr(is_on_cpu() ? "one-core" : "run-ahead"));
}

GPULAB_TEST_ON(LittleMemory, "cuda", "opencl", "sim");

// The star and its depths take 16 bytes a vertex, the queues and bitmaps a little over 24, and the in-edges 12.
TEST_P(LittleMemory, CostsOnlyTheMethodsThatNeedMore) {
  constexpr unsigned n = 20000;
  const TemporaryFolder folder;
  const Arguments star = TestGraph(n, 4, false).star(0, 1, n - 1).write(folder);
  for (const auto& [bytes_per_vertex, method] : {std::pair{38U, "balanced"}, {44U, "top-down"}, {56U, "bottom-up"}}) {
    const Arguments flags{"--variant", GetParam() + "/auto", "--max-memory", std::to_string(bytes_per_vertex * n)};
    const Json result = solve(star + flags).at(0);
    EXPECT_THAT(result["picked"].get<std::string>(), HasSubstr(method));
    EXPECT_EQ(result["sum_of_depths"], n - 1);
  }
}

}  // namespace
}  // namespace gpulab::testing
