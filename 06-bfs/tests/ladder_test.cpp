// Every variant on seeded graphs of many shapes.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "test_graph.hpp"

namespace gpulab::testing {
namespace {

// Odd seeds are directed. Each shape has vertices that no path reaches.
std::vector<TestGraph> shapes(unsigned seed) {
  const auto graph = [&](unsigned vertices) { return TestGraph(vertices + seed, seed, seed % 2 == 0); };
  return {graph(150).path(0, 140), graph(2100).path(0, 1).star(1, 2, 2090),
          // A hub that bottom-up reaches by just one of its many edges, and whose row takes it several rounds.
          graph(2600).path(0, 3).funnel(3, 2500, 2501).path(2501, 2510),
          graph(1300).path(0, 1).tangle(0, 699, 2500).tangle(700, 1199, 900),
          // Deep and wide by turns, with vertices that edges leave and none enters.
          graph(900).path(0, 40).star(40, 41, 400).funnel(41, 500, 501).path(501, 560).tangle(560, 850, 450)};
}

GPULAB_TEST_ON(Shapes, "cpu", "cuda", "opencl", "sim");

TEST_P(Shapes, HaveTheRightDepthsAndParents) {
  const TemporaryFolder folder;
  for (const unsigned seed : {1U, 2U}) {
    for (const TestGraph& graph : shapes(seed)) {
      expect_result(graph.write(folder) + Arguments{"--predecessors"}, graph.result());
    }
  }
}

TEST_P(Shapes, AreRightWhicheverDirectionsAreTaken) {
#ifndef _OPENMP
  if (GetParam() == "cpu") GTEST_SKIP() << "this build has no OpenMP";
#endif
  const TemporaryFolder folder;
  const std::string variants =
      GetParam() == "cpu" ? "cpu/direction-switch,cpu/auto"
                          : fmt::format("{0}/plain-switch,{0}/direction-switch,{0}/device-loop,{0}/auto", GetParam());
  for (const unsigned seed : {3U, 4U}) {
    for (const TestGraph& graph : shapes(seed)) {
      // Always bottom-up; and that with a gather between any two levels.
      for (const char* beta : {"1e9", "0"}) {
        const Arguments flags{"--alpha", "1e9", "--beta", beta, "--predecessors", "--variant", variants};
        Json expected = graph.result();
        expected["nodes_queued"] = expected["nodes_visited"];
        expect_result(graph.write(folder) + flags, expected);
      }
    }
  }
}

GPULAB_TEST_ON(Switches, "cuda", "opencl", "sim");

// They are right in any direction, so only the log can show that the variants follow one rule. `auto` keeps to it if it
// is given --alpha.
TEST_P(Switches, TurnOnTheSameLevels) {
  const TemporaryFolder folder;
  // Two wide stretches with a path between them, so that it turns four times.
  const TestGraph graph = TestGraph(700, 5, false)
                              .path(0, 3)
                              .star(3, 4, 300)
                              .funnel(4, 300, 301)
                              .path(301, 305)
                              .star(305, 306, 600)
                              .funnel(306, 600, 601)
                              .path(601, 603);
  const std::string variants = fmt::format("{0}/plain-switch,{0}/direction-switch,{0}/auto", GetParam());
  expect_result(graph.write(folder) + Arguments{"--levels", "--alpha", "20", "--predecessors", "--variant", variants},
                {{"level_bottom_up", {0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0}}});
}

GPULAB_TEST_ON(Parts, "cuda", "sim");

TEST_P(Parts, FromOneToFourAgree) {
  const TemporaryFolder folder;
  // The simulator has two devices unless it is told otherwise.
  const Arguments lists =
      GetParam() == "sim" ? Arguments{"1", "0,1", "1,0,1", "0,0,1,1"} : Arguments{"0", "0,0", "0,0,0", "0,0,0,0"};
  for (unsigned parts = 1; parts <= lists.size(); ++parts) {
    for (const char* method : {"random", "block"}) {
      Arguments flags{"--variant",      GetParam() + "/partitioned", "--device",
                      lists[parts - 1], "--partition-method",        method};
      const bool is_block = method == std::string("block");
      if (is_block == (parts > 2)) flags.emplace_back("--predecessors");
      for (const TestGraph& graph : shapes(parts + (is_block ? 5 : 10))) {
        Json expected = graph.result();
        expected["num_gpus"] = parts;
        expect_result(graph.write(folder) + flags, expected);
      }
    }
  }
}

TEST_P(Parts, ReportTheCutAndTheBytes) {
  // One line of 8 edges, each way, parts the upper half from the lower. Each half writes about the other's first row.
  const Arguments halves{"--generate", "grid:8", "--variant",          GetParam() + "/partitioned",
                         "--device",   "0,0",    "--partition-method", "block"};
  expect_result(halves, {{"cut_edges", 16}, {"bytes_exchanged", 16 * 4}, {"device_list", {0, 0}}});
  expect_result(halves + Arguments{"--predecessors"}, {{"bytes_exchanged", 16 * 8}});
}

TEST_P(Parts, MayOutnumberTheVertices) {
  for (const char* method : {"random", "block"}) {
    expect_result({"--input", data_file("sparse-ids.txt"), "--variant", GetParam() + "/partitioned", "--device",
                   "0,0,0,0,0", "--partition-method", method, "--predecessors"},
                  {{"nodes_visited", 3}, {"sum_of_depths", 3}});
  }
}

GPULAB_TEST_ON(DistinctDevices, "sim");

TEST_P(DistinctDevices, WorkWithAndWithoutPeerAccess) {
  for (const bool has_access : {true, false}) {
    const Outcome outcome =
        run({"--size", "1000", "--variant", "sim/partitioned", "--device", "3,1,0,2", "--predecessors", "--json", "-"},
            {"env", "GPULAB_SIM_DEVICES=4", fmt::format("GPULAB_SIM_PEER_ACCESS={:d}", has_access)});
    ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
    const Json result = outcome.runs()[0]["result"];
    EXPECT_EQ(result["peer_access"], has_access);
    EXPECT_EQ(result["device_list"], Json({3, 1, 0, 2}));
    EXPECT_GT(result["bytes_exchanged"], 0);
  }
}

TEST_P(DistinctDevices, MustAllBeThere) {
  const Outcome outcome = run({"--backend", "sim", "--device", "0,2"});
  EXPECT_EQ(outcome.exit_code, 3);
  EXPECT_THAT(outcome.err, HasSubstr("no CUDA device 2"));
}

// How Oclgrind names the line of a kernel file on which `text` stands.
std::pair<std::string, std::string> place_of(const std::string& file, const std::string& text) {
  std::ifstream source(data_file("../../opencl/" + file));
  int number = 1;
  for (std::string line; std::getline(source, line) && !line.starts_with(text);) ++number;
  return {fmt::format("At line {} (", number), ") of " + std::filesystem::path(file).filename().string() + ":"};
}

// Reading a depth that another work-item may be writing, and step 3's unguarded writes, are races that are meant.
// OpenCL 1.2 cannot declare them, so they are confined to three one-line functions. Any other report fails.
TEST_F(OclgrindTest, FindsOnlyTheRacesThatAreMeant) {
  const std::vector meant{place_of("relaxed.cl", "uint load_relaxed("), place_of("relaxed.cl", "void store_relaxed("),
                          place_of("expert/bottom_up_tiles.cl", "uint load_relaxed_local(")};
  const TemporaryFolder folder;
  const Arguments directed =
      TestGraph(1100, 1, false).path(0, 40).star(40, 41, 300).tangle(41, 900, 1200).write(folder);
  const Arguments deep{"--generate", "grid:46", "--variant", "opencl/auto"};  // enough for two groups to run ahead
  for (const Arguments& input : {Arguments{"--size", "131", "--source", "largest-degree"}, directed, deep}) {
    const Findings findings = watch(input + Arguments{"--predecessors"});
    for (const Json& run : findings.outcome.runs()) EXPECT_EQ(run["status"], "ok") << run.value("reason", "");

    // A report starts at the margin, and its further lines are indented.
    std::vector<std::pair<std::string, bool>> reports;
    std::istringstream log(findings.log);
    for (std::string line; std::getline(log, line);) {
      if (line.empty()) continue;
      if (!line.starts_with('\t') || reports.empty()) reports.emplace_back("", false);
      reports.back().first += line + '\n';
      reports.back().second |= std::ranges::any_of(meant, [&](const auto& place) {
        return line.find(place.first) != std::string::npos && line.ends_with(place.second);
      });
    }
    for (const auto& [text, is_at_meant_line] : reports) {
      ASSERT_TRUE(is_at_meant_line && text.find("data race") != std::string::npos) << text;
    }
  }
}

}  // namespace
}  // namespace gpulab::testing
