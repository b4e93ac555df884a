// The steps for many dimensions, on the shapes and the data that reach each part of expert/product_plan.hpp.
#include <fmt/format.h>

#include <functional>

#include "harness/random.hpp"
#include "testing/backends.hpp"

namespace gpulab::testing {
namespace {

class Product : public BackendTest {
 protected:
  static Arguments steps() {
    const std::string tiled = GetParam() + "/tiled-product";
    return {"--variant", GetParam() == "opencl" ? tiled : tiled + ',' + GetParam() + "/tensor-cores"};
  }

  // The steps, on a file whose first rows are the first centroids.
  Arguments on_points(std::size_t rows, std::size_t dims,
                      const std::function<double(std::size_t row, std::size_t d)>& value) const {
    std::string text;
    for (std::size_t i = 0; i < rows * dims; ++i)
      text += fmt::format("{}{}", static_cast<float>(value(i / dims, i % dims)), (i + 1) % dims == 0 ? '\n' : ',');
    return steps() + Arguments{"--input", folder_.write("rows.csv", text), "--init", "first"};
  }

  static double noise(std::size_t row, std::size_t d) { return Random(7, row).normal(d); }

 private:
  TemporaryFolder folder_;
};

INSTANTIATE_TEST_SUITE_P(, Product, ::testing::Values("cuda", "opencl", "sim"),
                         [](const auto& backend) { return backend.param; });

TEST_P(Product, IsRightAroundItsTiles) {
  const auto solve_shape = [](int n, int dims, int k) {
    solve(steps() + Arguments{"--size", std::to_string(n), "--dims", std::to_string(dims), "-k", std::to_string(k),
                              "--generate", "normal", "--init", "first", "--iterations", "2"});
  };
  solve_shape(129, 96, 33);
  solve_shape(33, 161, 3);
  if (GetParam() != "cuda") return;  // the simulator and PoCL are slow
  for (const int dims : {17, 32, 64, 65, 128, 224, 777}) {
    for (const int k : {2, 64, 65, 128, 129, 257, 385, 900}) solve_shape(1023 + k % 3, dims, k);
  }
  solve_shape(150'001, 40, 300);  // a block takes many tiles
  solve_shape(3000, 20, 2500);    // no slice of the sums fits in shared memory
  solve_shape(70, 8200, 9);       // nor does the reach of every column
}

// The points lie along a line, where centroids creep for many iterations. Most points are skipped in most of them.
TEST_P(Product, SkipsNoPointThatMoves) {
  const auto line = [](std::size_t row, std::size_t d) {
    return (d == 0 ? static_cast<double>(row) : 0) + noise(row, d);
  };
  for (const Json& result : solve(on_points(150, 17, line) + Arguments{"-k", "3"})) EXPECT_GT(result["iterations"], 8);
}

// Every centroid of a point's own clump is a candidate. With two clumps all centroids are searched, and with many only
// the candidates are, which then lie in more chunks than a shortlist can name.
TEST_P(Product, IsRightWhereTheErrorBoundIsDefeated) {
  for (const std::size_t clumps : {2U, 32U}) {
    const auto value = [&](std::size_t row, std::size_t d) {
      return 2e3 * noise(1000 + row % clumps, d) + noise(row, d);
    };
    solve(on_points(260, 18, value) + Arguments{"-k", "100", "--iterations", "1"});
  }
}

// Row 1 is not in the sample from which the scale is guessed, and row 0 is.
TEST_P(Product, TakesAFarOutlier) {
  for (const std::size_t outlier : {0U, 1U}) {
    const auto value = [&](std::size_t row, std::size_t d) { return (row == outlier ? 1e5 : 1) * noise(row, d); };
    solve(on_points(140, 20, value) + Arguments{"-k", "4", "--iterations", "2"});
  }
}

TEST_P(Product, GivesEqualPointsToTheFirstCentroid) {
  const auto same = [](std::size_t, std::size_t d) { return static_cast<double>(d % 3); };
  std::vector<int> sizes(70);
  sizes[0] = 75;
  expect_result(on_points(75, 33, same) + Arguments{"-k", "70"}, {{"cluster_sizes", sizes}, {"inertia", 0.0}});
}

// The centroids are long enough for the device to test the fixed point first. It must leave the small pair in doubt.
TEST_P(Product, DeclinesRatherThanLosePointsBesideAHugeOne) {
  const double column[] = {9e17, 1e18, 1.25, 2.25};
  const auto value = [&](std::size_t row, std::size_t d) { return d == 1029 ? column[row] : 1; };
  const Outcome outcome = run(on_points(4, 1030, value) + Arguments{"-k", "2", "--no-timing", "--json", "-"});
  ASSERT_FALSE(outcome.runs().empty());
  for (const Json& declined : outcome.runs())
    EXPECT_THAT(declined.value("reason", ""), ::testing::HasSubstr("coordinate 1029 spans too wide a range"));
}

GPULAB_TEST_ON(AutoInManyDims, "cuda", "sim");

// A point takes 100 bytes with its label. `tiled-product` needs 64 more, and `tensor-cores` another 64 for its copy.
TEST_P(AutoInManyDims, TakesTheBestStepThatFits) {
  const auto run_within = [](const std::string& bytes) {
    const Outcome outcome = run({"--variant", GetParam() + "/auto", "--size", "3000", "--dims", "24", "-k", "4",
                                 "--iterations", "1", "--no-timing", "--max-memory", bytes});
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    return outcome.out;
  };
  EXPECT_THAT(run_within("900000"), ::testing::HasSubstr("picked tensor-cores"));
  EXPECT_THAT(run_within("600000"), ::testing::HasSubstr("picked tiled-product"));
  EXPECT_THAT(run_within("400000"), ::testing::HasSubstr("picked graph"));
}

TEST_F(OclgrindTest, ProductSettlesDoubtsCleanly) {
  const TemporaryFolder folder;
  std::string twins;
  for (int row = 0; row < 70; ++row) twins += fmt::format("{},7,2,9,4\n", row % 2);
  for (const std::string k : {"3", "40"}) {  // by pairs, and by all centroids
    expect_clean({"--input", folder.write("twins.csv", twins), "--init", "first", "-k", k, "--iterations", "1",
                  "--variant", "opencl/tiled-product"});
  }
}

}  // namespace
}  // namespace gpulab::testing
