// Every variant, on shapes and data that are made to be awkward. The program holds each answer against its reference.
#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "harness/random.hpp"
#include "testing/backends.hpp"

namespace gpulab::testing {
namespace {

GPULAB_TEST_ON(Ladder, "cpu", "cuda", "opencl", "sim");

// The steps that are not for every shape.
Arguments narrow_only() { return {"movers", "cells"}; }

// The steps that may lack room: in registers, or in shared memory, of which a device may have only 32 KiB.
Arguments out_of_room(std::size_t k, std::size_t dims) {
  const std::size_t sum_bytes = k * (8 * dims + 4);
  const std::size_t centroid_bytes = k * 4 * dims;
  const auto if_over = [](std::size_t bytes, const Arguments& steps) { return bytes > 31 << 10 ? steps : Arguments{}; };
  return if_over(sum_bytes, {"shared-sums"}) +
         if_over(sum_bytes + centroid_bytes, {"one-pass", "register-point", "integer-sums"}) +
         if_over(32 * sum_bytes + centroid_bytes, {"lane-sums"}) +
         (dims > 8 ? Arguments{"register-point", "integer-sums", "lane-sums"} : Arguments{});
}

Arguments write_points(const TemporaryFolder& folder, std::size_t rows, std::size_t columns,
                       const std::function<double(std::size_t row, std::size_t i)>& value) {
  std::string text;
  for (std::size_t i = 0; i < rows * columns; ++i) {
    text += fmt::format("{}{}", value(i / columns, i), (i + 1) % columns == 0 ? '\n' : ',');
  }
  return {"--input", folder.write("points.csv", text), "--init", "first"};
}

TEST_P(Ladder, IsRightInAwkwardShapes) {
  expect_result({"--size", "1", "-k", "1"}, {{"inertia", 0.0}, {"iterations", 2}});
  expect_result({"--size", "31", "-k", "31"}, {{"inertia", 0.0}, {"cluster_sizes", std::vector(31, 1)}});
  solve({"--size", "257", "-k", "1", "--dims", "1", "--block-size", "33,256"});
  solve({"--size", "2051", "-k", "5", "--generate", "normal", "--init", "first", "--iterations", "9"});
}

TEST_P(Ladder, IsRightInSeededShapes) {
  const std::size_t dims[] = {3, 17, 1, 5, 4, 2, 8, 33, 64, 100, 130};
  // The simulator and PoCL are slow, and the CPU also runs under sanitizers.
  const bool is_quick = GetParam() == "cuda";
  for (std::size_t round = 0; round < (is_quick ? 44 : 6); ++round) {
    const Random random(2025, round);
    const auto pick = [&](std::uint64_t draw, std::size_t least, std::size_t most) {
      return least + random.bits(draw) % (most - least + 1);
    };
    const std::size_t dim = dims[round % std::size(dims)];
    const std::size_t n = pick(0, 9, is_quick ? 9000 : 300) | 1U;
    const std::size_t k =
        round % 7 == 3 ? std::min<std::size_t>(n, 70) : pick(1, 2, std::min<std::size_t>(n, is_quick ? 300 : 12));
    solve({"--seed", std::to_string(round), "--size", std::to_string(n), "-k", std::to_string(k), "--dims",
           std::to_string(dim), "--generate", round % 2 == 0 ? "normal" : "blobs", "--init",
           round % 3 == 0 ? "kmeans++" : "first", round % 4 == 1 ? "--iterations" : "--max-iterations",
           std::to_string(pick(2, 1, is_quick ? 40 : 10))},
          (dim > 16 ? narrow_only() : Arguments{}) + out_of_room(k, dim));
  }
}

TEST_P(Ladder, TieGoesToTheLowestAndAnEmptyClusterStays) {
  const Arguments input{"--input", data_file("equal-first-rows.csv"), "--init", "first"};
  expect_result(input + Arguments{"-k", "2"}, {{"inertia", 0.0}, {"cluster_sizes", {2, 3}}, {"iterations", 3}});
  expect_result(input + Arguments{"-k", "3"}, {{"cluster_sizes", {2, 3, 0}}});
}

// After the first iteration the centroids are 0 and 4, and the point at 2, which the higher had, lies midway.
TEST_P(Ladder, TieTakesAPointFromItsOldCluster) {
  const TemporaryFolder folder;
  const Arguments input{"--input", folder.write("midway.csv", "0\n3\n2\n7\n"), "--init", "first", "-k", "2"};
  expect_result(input + Arguments{"--iterations", "1"}, {{"cluster_sizes", {2, 2}}, {"inertia", 14.0}});
}

// Eight places hold all the points, so most of the first centroids are twins, and their clusters stay empty.
TEST_P(Ladder, IsRightWithDuplicates) {
  const TemporaryFolder folder;
  const Random random(1, 0);
  for (const std::size_t dims : {3U, 6U}) {
    const auto corner = [&](std::size_t row, std::size_t i) { return random.bits(row) >> i % 3 & 1; };
    const Arguments arguments = write_points(folder, 151, dims, corner) + Arguments{"-k", "40"};
    for (const Json& result : solve(arguments, out_of_room(40, dims))) {
      EXPECT_EQ(std::ranges::count(result["cluster_sizes"].get<std::vector<int>>(), 0), 32);
      EXPECT_EQ(result["inertia"], 0);
    }
  }
  const auto seven = [](std::size_t, std::size_t) { return 7; };
  expect_result(write_points(folder, 9, 2, seven) + Arguments{"-k", "3"}, {{"cluster_sizes", {9, 0, 0}}});
}

TEST_P(Ladder, IsRightFarFromTheOrigin) {
  expect_result({"--input", data_file("far-from-origin.csv"), "-k", "2", "--init", "first"},
                {{"inertia", 1.0}, {"cluster_sizes", {2, 2}}});
}

// No one centre is near them all, so the scores cannot tell the centroids of one clump apart.
TEST_P(Ladder, IsRightInTightClustersFarApart) {
  const TemporaryFolder folder;
  const Random random(2, 0);
  const auto value = [&](std::size_t row, std::size_t i) {
    return 1e4F * static_cast<float>(row % 2) + random.normal(i);
  };
  const Arguments few{"-k", "18", "--max-iterations", "3"};
  solve(write_points(folder, 120, 2, value) + few);
  solve(write_points(folder, 120, 6, value) + few);
}

TEST_P(Ladder, TakesColumnsOfAnyScale) {
  const TemporaryFolder folder;
  const Random random(3, 0);
  const double scales[] = {1e17, 1e-30, 0};
  const auto value = [&](std::size_t, std::size_t i) { return scales[i % 3] * random.normal(i); };
  solve(write_points(folder, 70, 3, value) + Arguments{"-k", "3"});
}

// Fixed point would round the small ones to whole numbers. So would offsets from their first centroid, to zero.
TEST_P(Ladder, DeclinesRatherThanLosePointsBesideAHugeOne) {
  const TemporaryFolder folder;
  const Arguments input{"--input", folder.write("huge.csv", "9e17\n1e18\n1.25\n2.25\n"), "--init", "first", "-k", "2"};
  const Arguments in_fixed_point{"integer-sums", "lane-sums",     "fused",        "graph",
                                 "movers",       "tiled-product", "tensor-cores", "cells"};
  expect_result(input, {{"cluster_sizes", {2, 2}}}, in_fixed_point);
}

// The centroids lie at 0, where fixed point is coarser than float32. But the first is wide, and the second is exact.
TEST_P(Ladder, TakesCentroidsAtZero) {
  const TemporaryFolder folder;
  const Arguments wide{"--input", folder.write("wide.csv", "-1\n1e-20\n1\n"), "-k", "1"};
  expect_result(wide, {{"inertia", 2.0}});
  const Arguments whole{"--input", folder.write("whole.csv", "1e16\n-1\n0\n1\n"), "--init", "first", "-k", "2"};
  expect_result(whole, {{"cluster_sizes", {1, 3}}, {"inertia", 2.0}});
}

TEST_P(Ladder, RunsExactlyTheIterationsAskedFor) {
  const Arguments input{"--input", data_file("equal-first-rows.csv"), "-k", "2", "--init", "first"};
  // One iteration moves the first centroid to (6.6, 6.6). The labels are then given afresh.
  expect_result(input + Arguments{"--iterations", "1"},
                {{"inertia", 23.04}, {"iterations", 1}, {"cluster_sizes", {2, 3}}});
  expect_result(input + Arguments{"--iterations", "32"}, {{"iterations", 32}});  // one more than a batch holds
}

// Ways through one step that only some shapes take.
GPULAB_TEST_ON(Step, "cuda", "opencl", "sim");

TEST_P(Step, IsRightWithManySums) {
  const auto only = [](const std::string& step) {
    return Arguments{"--variant", GetParam() + '/' + step, "--iterations", "1"};
  };
  solve(only("lane-sums") +
        Arguments{"--size", "301", "-k", "9", "--dims", "7", "--block-size", "5,33"});  // more sums than threads
  solve(only("movers") + Arguments{"--size", "256", "-k", "256", "--dims", "4"});       // room for one copy of the sums
  solve(only("fused") + Arguments{"--size", "40", "-k", "12", "--dims", "520"});        // and for none
  solve(only("tiled-product") + Arguments{"--size", "451", "-k", "390", "--dims", "3"});  // nor for a slice of them
}

GPULAB_TEST_ON(Large, "cuda", "opencl");

TEST_P(Large, SumsStayAccurateInAClusterOfSixteenMillion) {
  const std::string steps = GetParam() == "cuda" ? "cuda/shared-sums,cuda/one-pass,cuda/register-point,cuda/"
                                                   "integer-sums,cuda/lane-sums,cuda/fused,cuda/graph,cuda/movers,"
                                                   "cuda/tiled-product,cuda/tensor-cores,cuda/cells,cuda/thrust"
                                                 : "opencl/one-pass,opencl/lane-sums,opencl/movers,opencl/cells";
  expect_result({"--size", "16777219", "--dims", "1", "-k", "1", "--iterations", "1", "--variant", steps},
                {{"cluster_sizes", {16777219}}});
}

// A block then has several tiles, and several rounds of them.
TEST_P(Large, BlocksTakeManyTiles) {
  const std::string size = GetParam() == "cuda" ? "5000011" : "100003";
  solve({"--size", size, "--dims", "3", "--generate", "normal", "--iterations", "4", "--variant",
         GetParam() + "/one-pass," + GetParam() + "/register-point," + GetParam() + "/integer-sums," + GetParam() +
             "/lane-sums," + GetParam() + "/graph," + GetParam() + "/movers," + GetParam() + "/cells"});
}

TEST_F(OclgrindTest, EveryVariantIsClean) {
  expect_clean({"--size", "263", "-k", "3", "--dims", "3", "--iterations", "1"});
}

}  // namespace
}  // namespace gpulab::testing
