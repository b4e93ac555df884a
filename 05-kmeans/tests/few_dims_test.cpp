// The steps for few dimensions, on the shapes and the data that reach each part of drift.hpp and cell_tree.hpp, and how
// `auto` picks among them.
#include <fmt/format.h>

#include <cmath>
#include <functional>

#include "expert/forecasts.hpp"
#include "harness/random.hpp"
#include "testing/backends.hpp"

namespace gpulab::testing {
namespace {

using ::testing::HasSubstr;

// Its first rows are the first centroids.
Arguments write_table(const TemporaryFolder& folder, std::size_t rows, std::size_t dims,
                      const std::function<double(std::size_t row, std::size_t d)>& value) {
  std::string text;
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t d = 0; d < dims; ++d) text += fmt::format("{:.9g}{}", value(row, d), d + 1 < dims ? ',' : '\n');
  }
  return {"--input", folder.write("table.csv", text), "--init", "first"};
}

double scatter(std::size_t row, std::size_t d) { return Random(4, row).normal(d); }

Arguments normal_points(int n, int dims, int k, int iterations) {
  return {"--size", std::to_string(n), "--dims",       std::to_string(dims),
          "-k",     std::to_string(k), "--generate",   "normal",
          "--init", "first",           "--iterations", std::to_string(iterations)};
}

// On the CPU, `cells` alone is of this kind.
Arguments bounded_steps(const std::string& backend) {
  return {"--variant", backend + "/cells" + (backend == "cpu" ? "" : ',' + backend + "/movers")};
}

GPULAB_TEST_ON(FewDims, "cpu", "cuda", "opencl", "sim");

// OpenCL compiles anew for each number, which takes PoCL seconds.
TEST_P(FewDims, AreRightInEachWidth) {
  for (const int dims : GetParam() == "opencl" ? std::vector{2} : std::vector{1, 2, 3, 4, 5, 8, 11, 12, 16}) {
    solve(bounded_steps(GetParam()) + normal_points(dims <= 4 ? 4357 : 701, dims, 5, 3));
  }
}

// They are more than the scorers that shared memory holds at a time, and than a bundle's table of sums has room for.
TEST_P(FewDims, AreRightWithManyClusters) { solve(bounded_steps(GetParam()) + normal_points(601, 11, 150, 2)); }

// By then most labels have not expired, and most bundles keep their owners.
TEST_P(FewDims, AreRightInALongRun) {
  solve(bounded_steps(GetParam()) + Arguments{"--size", "3001", "-k", "4", "--generate", "normal", "--init", "first"});
}

// Each place fills whole bundles. After the first iteration the centroids are 0 and 4, and those at 2 lie midway.
TEST_P(FewDims, LetWholeBundlesTieAndMove) {
  const TemporaryFolder folder;
  const double line[] = {0, 3, 2, 7};
  const auto place = [&](std::size_t row, std::size_t) { return line[row % 4]; };
  const Arguments input = write_table(folder, 4100, 1, place) + bounded_steps(GetParam()) + Arguments{"-k", "2"};
  expect_result(input + Arguments{"--iterations", "1"}, {{"cluster_sizes", {2050, 2050}}});
  expect_result(input, {{"cluster_sizes", {3075, 1025}}, {"iterations", 4}});
}

// The scores cannot tell the centroids of one clump apart, so half of the points need exact distances.
TEST_P(FewDims, AreRightInClumpsFarApart) {
  const TemporaryFolder folder;
  const auto clumps = [](std::size_t row, std::size_t d) { return (row % 2 == 0 ? 0 : 1e4) + scatter(row, d); };
  solve(write_table(folder, 2100, 3, clumps) + bounded_steps(GetParam()) + Arguments{"-k", "40", "--iterations", "3"});
}

// Row 0 is the point from which the scores are measured, and row 9 is no centroid.
TEST_P(FewDims, TakeOutliersAndAConstantColumn) {
  const TemporaryFolder folder;
  for (const std::size_t outlier : {0U, 9U}) {
    const auto value = [&](std::size_t row, std::size_t d) {
      return d == 1 ? 5 : row == outlier ? -1e4 : scatter(row, d);
    };
    solve(write_table(folder, 2300, 2, value) + bounded_steps(GetParam()) + Arguments{"-k", "4", "--iterations", "2"});
  }
}

// As in a dark picture: many first centroids are copies of each other, and stay empty at zero.
TEST_P(FewDims, TakePointsThatAreMostlyZero) {
  const TemporaryFolder folder;
  const auto dark = [](std::size_t row, std::size_t d) { return std::max(0.0, std::rint(3 * scatter(row, d)) - 2); };
  solve(write_table(folder, 3000, 3, dark) + bounded_steps(GetParam()) + Arguments{"-k", "40", "--iterations", "4"});
}

// The first centroids all lie at one end, and so take long steps.
TEST_P(FewDims, SortOrderedPointsInTwoStages) {
  constexpr kmeans::Shape shape{17'001, 3, 400};
  ASSERT_GT(kmeans::best_levels(shape, {2, true}), 7);
  const TemporaryFolder folder;
  const auto line = [](std::size_t row, std::size_t d) {
    return (d == 0 ? 0.01 * static_cast<double>(row) : 0) + scatter(row, d);
  };
  solve(write_table(folder, shape.n, shape.dims, line) +
        Arguments{"--variant", GetParam() + "/cells", "-k", "400", "--iterations", "2"});
}

GPULAB_TEST_ON(FewDimsAtSize, "cuda", "opencl");

// In so many dimensions, every centroid is a candidate of some boxes.
TEST_P(FewDimsAtSize, TakeMoreCandidatesThanAListHolds) {
  solve(bounded_steps(GetParam()) + normal_points(5003, 11, 4200, 1));
}

// Returns all that the program printed, which says what it picked.
std::string run_auto(const std::string& backend, const Arguments& arguments) {
  const Outcome outcome = run(arguments + Arguments{"--variant", backend + "/auto", "--no-timing"});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  return outcome.out;
}

TEST_P(FewDimsAtSize, AutoPicksByTheData) {
  const TemporaryFolder folder;
  const auto on_a_line = [](std::size_t row, std::size_t d) { return scatter(row, 0) * static_cast<double>(d + 1); };
  const bool has_strong_rival = GetParam() == "cuda";  // it takes a larger problem to beat the tensor cores
  const std::size_t rows = has_strong_rival ? 120'000 : 60'000;
  const Arguments many{"-k", has_strong_rival ? "2000" : "300", "--iterations", "10"};
  EXPECT_THAT(run_auto(GetParam(), write_table(folder, rows, 11, on_a_line) + many), HasSubstr("picked cells"));
  EXPECT_THAT(run_auto(GetParam(), write_table(folder, rows, 11, scatter) + many),
              ::testing::ContainsRegex("picked (movers|tensor-cores|tiled-product)"));
}

// The points and their labels take 1.2 MB, and the copies of the sort more than that again.
TEST_P(FewDimsAtSize, AutoDoesWithoutTheSortWhereMemoryIsShort) {
  const Arguments problem = normal_points(100'000, 2, 300, 10);
  EXPECT_THAT(run_auto(GetParam(), problem), HasSubstr("picked cells"));
  EXPECT_THAT(run_auto(GetParam(), problem + Arguments{"--max-memory", "2500000"}), HasSubstr("picked movers"));
}

TEST_F(OclgrindTest, StepsForFewDimsAreClean) {
  expect_clean(bounded_steps("opencl") + normal_points(2051, 2, 3, 2));
  expect_clean(bounded_steps("opencl") + normal_points(131, 11, 110, 1));
}

}  // namespace
}  // namespace gpulab::testing
