// The k-d tree that a GPU builds, and the forecast of its time.
#include "expert/tree_forecast.hpp"
#include "harness/random.hpp"
#include "points_csv.hpp"
#include "testing/backends.hpp"

namespace gpulab::testing {
namespace {

// Ever tighter clusters near the origin, and one point far from them all.
double at_many_scales(std::size_t row, std::size_t index) {
  return row == 77 ? 1e6 : (3 + Random(5, 0).normal(index)) * std::pow(1e-3, static_cast<double>(row % 5));
}

double on_a_lattice(std::size_t /*row*/, std::size_t index) {
  return static_cast<double>(Random(6, 0).bits(index) % 4);
}

GPULAB_TEST_ON(GpuTree, "cuda", "opencl", "sim");

// A tile has 1,024 slots. 1,025 points take one pass of the sample sort, and 4,099 in four dimensions take two.
TEST_P(GpuTree, IsRightOnBothSidesOfATile) {
  const Arguments tree{"--variant", GetParam() + "/tree", "--dims", "4"};
  for (const char* size : {"9", "65", "1024", "1025", "4099"}) solve(tree + Arguments{"--size", size});
  solve(tree + Arguments{"--size", "3300", "--chunks", "3", "--theiler", "5"});
  solve(tree + Arguments{"--size", "2200", "--chunks", "2", "--theiler", "5", "--radius", "2.5"});
}

// Registers, a heap in shared memory, and then a warp's list in CUDA or a heap in global memory in OpenCL.
TEST_P(GpuTree, KeepsEveryKindOfList) {
  const Arguments tree{"--variant", GetParam() + "/tree", "--dims", "2"};
  for (const char* k : {"16", "48", "129"}) solve(tree + Arguments{"--size", "203", "-k", k});
  solve(tree + Arguments{"--size", "1100", "--query-count", "2", "-k", "1025"});
}

// Few queries get a warp each, more get a thread each, and many are put in a tree's order first.
TEST_P(GpuTree, TakesAnyNumberOfSeparateQueries) {
  for (const char* queries : {"3", "8193", "32769"}) {
    solve({"--variant", GetParam() + "/tree", "--size", "21", "--dims", "4", "--query-count", queries});
  }
}

TEST_P(GpuTree, IsRightAtManyScalesAndFromFarAway) {
  const TemporaryFolder folder;
  const Arguments search{"--variant", GetParam() + "/tree", "--input",
                         folder.write("points.csv", points_csv(1100, 4, at_many_scales))};
  solve(search);
  const auto far_away = [](std::size_t, std::size_t index) { return 1e4 * Random(7, 0).normal(index); };
  solve(search + Arguments{"--queries", folder.write("queries.csv", points_csv(9, 4, far_away))});
}

// The check takes a tie in either order, so this compares the rows themselves with those of the plainest step.
TEST_P(GpuTree, EarlierPointWinsATie) {
  const TemporaryFolder folder;
  const std::string lattice = folder.write("lattice.csv", points_csv(1100, 3, on_a_lattice));
  for (const char* k : {"7", "20", "50"}) {
    const Arguments search{"--input", lattice, "--norm", "max", "-k", k, "--no-timing", "--output", "-", "--variant"};
    const Outcome found = run(search + Arguments{GetParam() + "/tree"});
    EXPECT_EQ(found.exit_code, 0) << found.err;
    EXPECT_TRUE(found.out == run(search + Arguments{"cpu/serial"}).out) << "k " << k;
  }
}

GPULAB_TEST_ON(GpuTreeLoads, "sim");

// A walk that ruled out nothing would still be right, so this counts its loads.
TEST_P(GpuTreeLoads, StayFewWhateverTheData) {
  constexpr std::size_t rows = 2100;
  constexpr std::size_t loads_of_every_leaf = rows / 32 * (rows / knn::leaf_slots) * 6;  // each warp, 6 for a leaf
  const TemporaryFolder folder;
  const Coordinate all_equal = [](std::size_t, std::size_t) { return 7; };
  for (const Coordinate& coordinate : {all_equal, Coordinate(on_a_lattice), Coordinate(at_many_scales)}) {
    const Json runs = run({"--input", folder.write("points.csv", points_csv(rows, 3, coordinate)), "--variant",
                           "sim/tree", "--json", "-"})
                          .runs();
    EXPECT_LT(runs.at(0).at("counts").at("load_requests"), loads_of_every_leaf / 2);
  }
}

// The survey of points that fill `dims` dimensions evenly: r^dims of them lie within r.
std::vector<std::uint32_t> even_survey(double dims, float radius) {
  std::vector<std::uint32_t> survey;
  const auto within = [&](std::uint32_t bin) {
    return static_cast<std::uint32_t>(
        std::min(std::pow(std::bit_cast<float>(bin << knn::survey_shift), dims / 2), 1e9));
  };
  for (std::uint32_t i = 0; i < knn::survey_samples * knn::survey_bins; ++i) {
    const std::uint32_t bin = i % knn::survey_bins;
    if (bin + 1 == knn::survey_bins) {
      survey.push_back(std::bit_cast<std::uint32_t>(radius));
    } else {
      survey.push_back(bin == 0 ? 1 : bin < 500 ? within(bin + 1) - within(bin) : 0);
    }
  }
  return survey;
}

TEST(TreeForecast, CrowdingFollowsTheDimensionsThatTheDataFills) {
  for (const double dims : {2, 4, 6}) {
    const knn::Search nearest{.n = 1'000'000'000, .dims = 16, .k = 8};
    const double expected = 8 * std::pow(2, dims);
    EXPECT_NEAR(knn::crowding(nearest, even_survey(dims, 0)), expected, 0.25 * expected) << dims;
  }
  const knn::Search counts{.n = 1'000'000'000, .dims = 16};
  const double ring = 4 * 100 * std::sqrt(8);  // (r + leaf)^2 - (r - leaf)^2
  EXPECT_NEAR(knn::crowding(counts, even_survey(2, 100)), ring, 0.25 * ring);
}

TEST_F(OclgrindTest, GpuTreeIsClean) {
  expect_clean({"--variant", "opencl/tree", "--size", "1030", "--dims", "2", "--query-count", "9", "-k", "17"});
  expect_clean({"--variant", "opencl/tree", "--size", "70", "--chunks", "2", "--theiler", "1", "--radius", "3"});
}

}  // namespace
}  // namespace gpulab::testing
