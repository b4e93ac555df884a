// Every variant, on shapes and data that are made to be awkward. The program holds each answer against its reference.
#include <fmt/format.h>

#include <functional>

#include "harness/random.hpp"
#include "testing/backends.hpp"

namespace gpulab::testing {
namespace {

GPULAB_TEST_ON(Ladder, "cpu", "cuda", "opencl", "sim");

// The steps that may decline each kind of search. All the others must answer it.
Arguments up_to_16_dims() { return {"register-query", "shared-tiles", "grid", "several-queries", "tree"}; }
Arguments up_to_16_neighbours() { return {"register-list", "register-query", "shared-tiles", "plain-product", "grid"}; }
Arguments plain_only() { return up_to_16_neighbours() + Arguments{"distance-matrix", "fused"}; }
Arguments euclidean_only() { return plain_only() + Arguments{"tensor-cores", "cpu/product"}; }

std::string table_of(std::size_t rows, std::size_t columns,
                     const std::function<double(std::size_t, std::size_t)>& value) {
  std::string text;
  for (std::size_t i = 0; i < rows * columns; ++i) {
    text += fmt::format("{}{}", value(i / columns, i), (i + 1) % columns == 0 ? '\n' : ',');
  }
  return text;
}

TEST_P(Ladder, IsRightInAwkwardShapes) {
  solve({"--size", "2", "-k", "1", "--dims", "1"});
  solve({"--size", "131", "-k", "130", "--dims", "3"}, up_to_16_neighbours());
  solve({"--size", "257", "-k", "7", "--block-size", "33,256"});
  solve({"--size", "131", "--query-count", "35", "-k", "16", "--dims", "130"}, up_to_16_dims());
}

// For the core steps: each width of a query, whole and broken slabs, and sizes on both sides of a tile's end.
TEST_P(Ladder, IsRightInPlainShapes) {
  solve({"--size", "64", "-k", "16", "--dims", "4"});
  solve({"--size", "65", "--query-count", "129", "-k", "15", "--dims", "5"});
  solve({"--size", "256", "--query-count", "3", "-k", "1", "--dims", "16"});
  solve({"--size", "17", "-k", "16", "--dims", "9"});
  solve({"--size", "63", "--dims", "17"}, up_to_16_dims());
}

// The check takes a tie in either order, so this looks at the rows themselves. Every core step keeps its own list.
TEST_P(Ladder, EarlierPointWinsATie) {
  const TemporaryFolder folder;
  const Arguments search{"--input",
                         folder.write("points.csv", "2\n-2\n2\n1\n-1\n-2\n"),
                         "--queries",
                         folder.write("origin.csv", "0\n"),
                         "-k",
                         "4",
                         "--no-timing",
                         "--output",
                         "-"};
  const Arguments steps = GetParam() == "cpu" ? Arguments{"serial", "grid"} : plain_only();
  for (const std::string& step : steps) {
    EXPECT_THAT(run(search + Arguments{"--variant", GetParam() + "/" + step}).out, HasSubstr("\n3,4,0,1,1,1,2,2\n"))
        << step;
  }
}

// Each list (registers of 8 and of 16, the heap, the count) meets each norm, with a window or queries, and with chunks.
TEST_P(Ladder, IsRightInSeededShapes) {
  const std::size_t dims[] = {1, 3, 8, 13, 16, 17, 33, 64, 128};
  // OpenCL compiles its kernels for each shape, the simulator is slow, and the CPU also runs under sanitizers.
  const bool is_quick = GetParam() == "cuda";
  const std::size_t rounds = is_quick ? 48 : GetParam() == "cpu" ? 24 : 8;
  for (std::size_t round = 0; round < rounds; ++round) {
    const Random random(2024, round);
    const auto pick = [&](std::uint64_t draw, std::size_t least, std::size_t most) {
      return least + random.bits(draw) % (most - least + 1);
    };
    const std::size_t chunks = pick(0, 1, 3);
    const std::size_t dim = dims[round % std::size(dims)];
    const std::size_t k[] = {pick(1, 1, 8), pick(1, 9, 16), pick(1, 17, 50), 0};
    const bool is_max = round / 4 % 2 == 1;
    Arguments arguments{
        "--seed",   std::to_string(round),       "--dims", std::to_string(dim),
        "--chunks", std::to_string(chunks),      "--size", std::to_string(chunks * pick(2, 75, is_quick ? 1500 : 120)),
        "--norm",   is_max ? "max" : "euclidean"};
    const double radius = is_max ? 1 + std::log(dim) / 2 : std::sqrt(2 * dim);  // about half the points are inside
    arguments = arguments + (k[round % 4] > 0 ? Arguments{"-k", std::to_string(k[round % 4])}
                                              : Arguments{"--radius", std::to_string(radius)});
    arguments = arguments + (round % 3 == 0 ? Arguments{"--query-count", std::to_string(chunks * pick(3, 1, 70))}
                                            : Arguments{"--theiler", std::to_string(pick(3, 0, 12))});
    solve(arguments, (is_max ? euclidean_only() : plain_only()) + (dim > 16 ? up_to_16_dims() : Arguments{}));
  }
}

// Outliers leave most cells empty, and most of these queries lie outside the grid.
TEST_P(Ladder, GridFindsNeighboursFromFarAway) {
  const TemporaryFolder folder;
  const Random random(4, 0);
  const auto with_outliers = [&](std::size_t row, std::size_t i) {
    return random.normal(i) * (row % 50 == 1 ? 40.0F : 1.0F);
  };
  const auto scattered = [&](std::size_t, std::size_t i) { return 100 * random.normal(1000 + i); };
  const Arguments search{"--input", folder.write("points.csv", table_of(400, 2, with_outliers)), "--variant",
                         GetParam() + "/grid"};
  solve(search + Arguments{"-k", "3"});
  solve(search + Arguments{"-k", "16", "--queries", folder.write("queries.csv", table_of(40, 2, scattered))});
}

TEST_P(Ladder, SplitsThePointsForOneQuery) {
  solve({"--size", "5003", "--query-count", "1", "--dims", "3", "-k", "70"}, up_to_16_neighbours());
}

TEST_P(Ladder, IsRightWhereNearlyAllDistancesTie) {
  const TemporaryFolder folder;
  const Random random(1, 0);
  const std::string lattice =
      folder.write("lattice.csv", table_of(150, 3, [&](std::size_t, std::size_t i) { return random.bits(i) % 3; }));
  solve({"--input", lattice, "-k", "16"});
  solve({"--input", lattice, "-k", "7", "--theiler", "2"}, plain_only());
  solve({"--input", lattice, "-k", "40"}, up_to_16_neighbours());
  const std::string same = folder.write("same.csv", table_of(40, 3, [](std::size_t, std::size_t) { return 7; }));
  expect_result({"--input", same}, {{"sum_kth_distance", 0.0}});
  expect_result({"--input", same, "--radius", "1e-30"}, {{"sum_counts", 40 * 39}}, plain_only());
  expect_result({"--input", same, "--radius", "0"}, {{"sum_counts", 0}}, plain_only());
}

// No one centre is near them all, so a product of lengths cannot tell the points of a cluster apart.
TEST_P(Ladder, IsRightInTightClustersFarApart) {
  const TemporaryFolder folder;
  const Random random(2, 0);
  const auto value = [&](std::size_t row, std::size_t i) {
    return static_cast<float>(1e4 * std::floor(static_cast<double>(row) / 70) + 0.1 * random.normal(i));
  };
  const std::string clusters = folder.write("clusters.csv", table_of(280, 3, value));
  solve({"--input", clusters, "-k", "3"});
  solve({"--input", clusters, "--radius", "0.2"}, plain_only());
}

// A point's nearest in space are its nearest in time, which are just those that the window takes away.
TEST_P(Ladder, WindowWiderThanAGroupLeavesOutATrack) {
  const TemporaryFolder folder;
  const std::string track =
      folder.write("track.csv", table_of(200, 1, [](std::size_t row, std::size_t) { return row; }));
  expect_result({"--input", track, "-k", "1", "--theiler", "70"}, {{"sum_kth_distance", 200.0 * 71}}, plain_only());
  expect_result({"--input", track, "--radius", "72", "--theiler", "70"}, {{"sum_counts", 2 * (200 - 71)}},
                plain_only());
}

TEST_P(Ladder, TwinIsANeighbourAndSelfIsNot) {
  expect_result({"--input", data_file("twins.csv"), "-k", "1"}, {{"sum_kth_distance", 5.0}});
  expect_result({"--input", data_file("twins.csv"), "-k", "1", "--norm", "max"}, {{"sum_kth_distance", 4.0}},
                euclidean_only());
  expect_result({"--input", data_file("twins.csv"), "--queries", data_file("twins.csv"), "-k", "1"},
                {{"sum_kth_distance", 0.0}});
}

TEST_P(Ladder, MaxNormTakesScalesWhoseSquaresFloatsCannotHold) {
  const TemporaryFolder folder;
  const Random random(3, 0);
  for (const double scale : {1e-29, 1e29}) {
    const std::string points = table_of(70, 3, [&](std::size_t, std::size_t i) { return scale * random.normal(i); });
    solve({"--input", folder.write("scaled.csv", points), "--norm", "max"}, euclidean_only());
  }
}

TEST_P(Ladder, BlamesTheSimulatorsOwnSizeOnlyThere) {
  const Outcome outcome = run({"--chunks", "128", "--backend", GetParam(), "--no-timing"});
  EXPECT_EQ(outcome.exit_code, GetParam() == "sim" ? 2 : 0);
  EXPECT_EQ(outcome.err.find("at the simulator's size of 300") != std::string::npos, GetParam() == "sim");
}

TEST_P(Ladder, ReadsUsersFiles) {
  expect_result({"--input", data_file("far-from-origin.csv"), "-k", "2"}, {{"sum_kth_distance", 10.0}});
  expect_result({"--input", data_file("float64.npy"), "-k", "1"}, {{"sum_kth_distance", 20.0}});
  expect_result({"--input", data_file("three.fvecs"), "-k", "2"}, {{"sum_kth_distance", 40.0}});
}

GPULAB_TEST_ON(Large, "cuda", "opencl");

// The borders between the rounds fall inside the chunks. There is room for only a few MiB of estimates at a time.
TEST_P(Large, QueriesGoThroughInSeveralRounds) {
  const std::string products = GetParam() == "cuda" ? "cuda/tiled-product,cuda/tensor-cores" : "opencl/tiled-product";
  solve({"--size", "80000", "-k", "16", "--chunks", "2", "--max-memory", "32M", "--variant", products});
}

TEST_F(OclgrindTest, EveryVariantIsClean) {
  expect_clean({"--size", "67", "--dims", "3"});
  expect_clean({"--size", "259", "--dims", "9", "--query-count", "5"});
  const Arguments experts{"--variant",
                          "opencl/any-shape,opencl/several-queries,opencl/exact-tiles,opencl/tiled-product"};
  expect_clean(experts + Arguments{"--size", "46", "--dims", "9", "--norm", "max", "--chunks", "2", "--theiler", "1",
                                   "-k", "17"});
  expect_clean(experts + Arguments{"--size", "67", "--dims", "4", "--query-count", "5", "--radius", "2"});
}

TEST_F(OclgrindTest, StepsThatASmallDeviceCannotHoldSkipThemselves) {
  const Outcome outcome = run({"--size", "20", "--dims", "16", "--backend", "opencl", "--no-timing", "--json", "-"},
                              {"oclgrind", "--max-wgsize", "64", "--local-mem-size", "8192"});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("bytes of local memory"), HasSubstr("needs work-groups of 256")));
}

TEST_F(OclgrindTest, SmallDeviceStillAnswersEveryOption) {
  const Outcome outcome = run({"--size", "20", "--dims", "17", "--norm", "max", "--theiler", "1", "--backend", "opencl",
                               "--no-timing", "--json", "-"},
                              {"oclgrind", "--max-wgsize", "64", "--local-mem-size", "8192"});
  ASSERT_FALSE(outcome.runs().empty()) << outcome.err;
  for (const Json& step : outcome.runs()) {
    const bool answers = step["variant"] == "opencl/any-shape" || step["variant"] == "opencl/auto";
    EXPECT_EQ(step["status"], answers ? "ok" : "skipped") << step["variant"];
  }
}

}  // namespace
}  // namespace gpulab::testing
