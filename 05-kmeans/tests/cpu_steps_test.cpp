// The CPU's expert steps keep sums and bounds from one iteration to the next. Only the end of a run can be checked, so
// each problem is run for several numbers of iterations.
#include <algorithm>
#include <cmath>
#include <functional>

#include "cpu/job.hpp"
#include "harness/ladder.hpp"
#include "harness/random.hpp"
#include "harness/trial.hpp"
#include "testing/program.hpp"

namespace kmeans {
namespace {

using Coordinate = std::function<float(std::size_t row, std::size_t d)>;

std::vector<float> points_of(Shape shape, const Coordinate& coordinate) {
  std::vector<float> points(std::size_t{shape.n} * shape.dims);
  for (std::size_t i = 0; i < points.size(); ++i) points[i] = coordinate(i / shape.dims, i % shape.dims);
  return points;
}

// Clouds of this width, whose middles are about 1 apart.
Coordinate clouds(std::size_t count, float width) {
  return [=](std::size_t row, std::size_t d) {
    const std::size_t cloud = gpulab::Random(1, 0).bits(row) % count;
    return gpulab::Random(2, d).normal(cloud) + width * gpulab::Random(3, d).normal(row);
  };
}

float whole_number(std::size_t row, std::size_t d) {
  return std::max(0.0F, std::round(5 * gpulab::Random(4, d).normal(row)));
}

// Runs a step twice, so that nothing may be left of the first run, and checks it. Returns its notes.
std::vector<std::string> run_cpu_step(const std::string& name, Problem& problem, const gpulab::Request& request) {
  const gpulab::Ladder ladder = gpulab::cpu_ladder();
  const gpulab::Variant& step = *std::ranges::find(ladder, name, &gpulab::Variant::name);
  cpu::Workspace workspace(request);
  gpulab::Trial trial(step, problem, workspace);
  trial.rough_time_ms();
  trial.check();
  problem.check_steps([&] {
    cpu::Workspace fresh(request);
    gpulab::Trial(step, problem, fresh).check();
  });
  return workspace.account(false).notes;
}

void expect_right(Shape shape, const Coordinate& coordinate, std::initializer_list<std::uint32_t> lengths = {2, 5}) {
  const std::vector<float> points = points_of(shape, coordinate);
  for (const std::uint32_t iterations : lengths) {
    Problem problem(shape, {{iterations, true}, Init::first}, points);
    for (const std::string name : {"blocked", "bounds", "cells"}) {
      if (name == "cells" && shape.dims > 16) continue;
      EXPECT_NO_THROW(run_cpu_step(name, problem, {.width = 2}))
          << name << ": " << shape.n << " x " << shape.dims << ", k " << shape.k << ", " << iterations << " iterations";
    }
  }
}

TEST(CpuSteps, AreRightAroundTheSizesOfTiles) {
  for (const std::uint32_t n : {15U, 47U, 48U, 49U, 97U}) {
    for (const std::uint32_t dims : {1U, 4U, 7U, 9U, 16U, 33U}) expect_right({n, dims, 15}, clouds(5, 0.3F), {3});
  }
}

TEST(CpuSteps, AreRightWithSeveralGroups) {
  expect_right({2411, 3, 150}, clouds(40, 0.1F));
  expect_right({1601, 20, 100}, clouds(40, 0.3F));
  expect_right({301, 12, 300}, clouds(40, 0.3F), {2});
}

// Few clusters, so that only the scouts have bounds at first.
TEST(CpuSteps, AreRightWhenBoundsBeginLate) { expect_right({5001, 24, 32}, clouds(150, 0.3F), {12}); }

// Scores cannot tell the centroids of one cloud apart.
TEST(CpuSteps, AreRightInTightCloudsFarApart) {
  expect_right({1301, 14, 80}, clouds(2, 1e-4F));
  expect_right({1301, 2, 80}, clouds(20, 1e-4F));
}

// Many points are equal, many lie midway between centroids, and the first centroids have twins.
TEST(CpuSteps, AreRightOnALattice) {
  for (const std::uint32_t dims : {2U, 8U}) expect_right({2203, dims, 130}, whole_number);
  expect_right({1100, 6, 64}, [](std::size_t, std::size_t) { return 7.0F; }, {3});
}

// The check lets a point go to either of two centroids that are equally near. But whole numbers leave no rounding to
// excuse that, so after one iteration the centroids must be those of the serial step.
TEST(CpuSteps, GiveTiesToTheLowestCluster) {
  for (const std::uint32_t dims : {3U, 5U}) {
    const Shape shape{1501, dims, 300};
    Problem problem(shape, {{1, true}, Init::first}, points_of(shape, whole_number));
    run_cpu_step("serial", problem, {});
    const std::vector<float> expected = problem.answer.centroids;
    for (const std::string name : {"blocked", "bounds", "cells"}) {
      run_cpu_step(name, problem, {.width = 2});
      EXPECT_EQ(problem.answer.centroids, expected) << name << " in " << dims << " dimensions";
    }
  }
}

TEST(CpuSteps, AreRightAtAnyScale) {
  for (const float scale : {1e-9F, 1e17F}) {
    expect_right({1101, 8, 64}, [=](std::size_t row, std::size_t d) { return scale * clouds(20, 0.2F)(row, d); }, {4});
  }
  const auto with_outliers = [](std::size_t row, std::size_t d) {
    return row % 500 == 1 ? 1e9F : clouds(20, 0.2F)(row, d);
  };
  expect_right({1101, 8, 64}, with_outliers, {4});
}

// The first point starts in the cluster of the small ones, and subtracting it would leave their sum as 0.
TEST(CpuSteps, LoseNoSmallPointsToAHugeOneThatLeaves) {
  const float values[] = {9e17F, 1e18F, 1.25F, 2.25F};
  Problem problem({4, 1, 2}, {{5, true}, Init::first}, {std::begin(values), std::end(values)});
  for (const std::string name : {"blocked", "bounds", "cells"}) {
    run_cpu_step(name, problem, {});
    EXPECT_EQ(problem.answer.centroids[0], 1.75F) << name;
  }
}

std::string picked_on_cpu(Shape shape, const Coordinate& coordinate, std::optional<std::size_t> max_memory = {}) {
  Problem problem(shape, {{20, false}, Init::first}, points_of(shape, coordinate));
  return run_cpu_step("auto", problem, {.width = 2, .max_memory = max_memory}).at(0);
}

TEST(CpuAuto, PicksByTheShape) {
  EXPECT_EQ(picked_on_cpu({10, 2, 3}, clouds(3, 0.1F)), "picked serial");
  EXPECT_EQ(picked_on_cpu({3001, 2, 3}, clouds(3, 0.1F)), "picked blocked");
  EXPECT_EQ(picked_on_cpu({401, 40, 90}, clouds(30, 0.1F)), "picked bounds");
}

TEST(CpuAuto, PicksByTheData) {
  EXPECT_EQ(picked_on_cpu({8201, 8, 32}, clouds(16, 0.01F)), "picked cells");
  EXPECT_NE(picked_on_cpu({8201, 8, 32}, clouds(1, 1)), "picked cells");
}

TEST(CpuAuto, FallsBackWhenMemoryIsShort) {
  const Shape shape{8201, 2, 60};
  EXPECT_EQ(picked_on_cpu(shape, clouds(30, 0.1F)), "picked cells");
  EXPECT_EQ(picked_on_cpu(shape, clouds(30, 0.1F), 50'000), "picked blocked");
  EXPECT_THAT(picked_on_cpu(shape, clouds(30, 0.1F), 1'000), ::testing::AnyOf("picked openmp", "picked serial"));
}

}  // namespace
}  // namespace kmeans
