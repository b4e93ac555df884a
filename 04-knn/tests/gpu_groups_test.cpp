// exact-tiles and the two products, which all find groups and then rerank; and the GPU's auto.
#include <set>
#include <sstream>

#include "expert/choice.hpp"
#include "harness/random.hpp"
#include "points_csv.hpp"
#include "testing/backends.hpp"

namespace gpulab::testing {
namespace {

TEST(Layout, GivesEveryRowOneSlotInItsOwnGroup) {
  const knn::Layout layout({.n = 1000, .dims = 8, .k = 4}, {128, 256, 4, 2, 32, 4});
  std::set<std::uint32_t> rows;
  for (std::uint32_t slot = 0; slot < layout.point_slots(); ++slot) {
    const std::uint32_t row = layout.point_in(slot);
    rows.insert(row);
    ASSERT_EQ(row / 4 % layout.groups.count, slot / layout.span_slots() * 4 + slot / 2 % 4) << slot;
  }
  EXPECT_EQ(rows.size(), 1024);
  EXPECT_EQ(*rows.rbegin(), 1023);
}

TEST(RoundSize, BoundsTheEstimatesOfAMillionPoints) {
  const knn::Search search{.n = 1'000'000, .dims = 8, .k = 8};
  const knn::Layout layout = knn::tiled::layout_for(search);
  const knn::RerankShape shape(search, layout.groups, knn::effort::h100);
  const auto bytes_with = [&](std::size_t spare) {
    return knn::RoundSize(layout, shape, knn::RoundSize::usual_bytes, spare).estimates * sizeof(int);
  };
  EXPECT_LE(bytes_with(std::size_t{1} << 40), std::size_t{256} << 20);
  EXPECT_LE(bytes_with(std::size_t{20} << 20), std::size_t{10} << 20);
}

TEST(Rounds, ProductIsGivenUpOnceMostQueriesProveHard) {
  const knn::Search search{.n = 12'800, .dims = 8, .k = 8};
  const auto blocks_multiplied = [&](std::uint32_t hard_in_a_block) {
    std::uint32_t all = 0;
    std::uint32_t multiplied = 0;
    const auto filter = [&](const knn::Round& round, bool is_given_up) {
      all += round.blocks;
      multiplied += is_given_up ? 0 : round.blocks;
    };
    knn::filter_in_rounds(search, knn::tiled::layout_for(search), 6, 40, filter,
                          [&] { return knn::HardCount{all * hard_in_a_block, 0}; });
    EXPECT_EQ(all, 100);
    return multiplied;
  };
  EXPECT_EQ(blocks_multiplied(60), 100);
  EXPECT_EQ(blocks_multiplied(120), 6);
}

std::string products_of(const std::string& backend) {
  return backend + "/tiled-product" + (backend == "opencl" ? "" : "," + backend + "/tensor-cores");
}

Arguments all_with_groups(const std::string& backend) {
  return {"--variant", backend + "/exact-tiles," + products_of(backend)};
}

// One shape for most tests, so that OpenCL compiles its kernels once.
constexpr std::size_t usual_points = 3001;
constexpr std::size_t usual_queries = 10;
constexpr std::size_t usual_dims = 14;

// The queries are the rows that would follow the points.
Arguments search_in(const TemporaryFolder& folder, const Coordinate& coordinate) {
  const auto later = [&](std::size_t row, std::size_t index) {
    return coordinate(usual_points + row, usual_points * usual_dims + index);
  };
  return {"--input", folder.write("points.csv", points_csv(usual_points, usual_dims, coordinate)), "--queries",
          folder.write("queries.csv", points_csv(usual_queries, usual_dims, later))};
}

double noise(std::size_t index) { return Random(8, 0).normal(index); }

// The four indexes of each row of an answer, without its distances.
std::vector<std::string> indexes_in(const std::string& answer) {
  std::vector<std::string> indexes;
  std::istringstream lines(answer);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream cells(line);
    for (unsigned rank = 0; rank < 4; ++rank) std::getline(cells, indexes.emplace_back(), ',');
  }
  return indexes;
}

GPULAB_TEST_ON(GpuGroups, "cuda", "opencl", "sim");

// A product that found every query hard would still be right, so this counts them.
TEST_P(GpuGroups, OutliersAndOffsetsMakeNoOtherQueryHard) {
  const TemporaryFolder folder;
  constexpr std::size_t first_sample = usual_points / 2 / knn::frame_samples;
  const auto coordinate = [](std::size_t row, std::size_t index) {
    return 1000 + noise(index) * (row == first_sample || row == 5 ? 1e9 : 1);
  };
  expect_result(search_in(folder, coordinate) + Arguments{"--variant", products_of(GetParam())}, {{"hard_queries", 0}});
}

// Three rows in ten lie in a tight cluster, far from the centre.
TEST_P(GpuGroups, OnlyQueriesThatDefeatTheBoundAreHard) {
  const TemporaryFolder folder;
  const auto coordinate = [](std::size_t row, std::size_t index) {
    return row % 10 < 3 ? 20 + noise(index) / 1000 : noise(index);
  };
  const Arguments search = search_in(folder, coordinate) + Arguments{"--variant", products_of(GetParam())};
  expect_result(search, {{"hard_queries", 3}});
  expect_result(search + Arguments{"--radius", "0.005"}, {{"hard_queries", 3}});
}

// These lie beyond the box of the copy in halves, where the estimates between them are all 0.
TEST_P(GpuGroups, OutliersFindEachOther) {
  const TemporaryFolder folder;
  const auto coordinate = [](std::size_t row, std::size_t index) {
    return row % 500 == 1 || row == usual_points + 4 ? 1e4 + 1e3 * noise(index) : noise(index);
  };
  solve(search_in(folder, coordinate) + all_with_groups(GetParam()));
}

// The check takes a tie in either order, so this compares the rows themselves with those of the plainest step.
TEST_P(GpuGroups, EarlierPointWinsATie) {
  const TemporaryFolder folder;
  const Coordinate corners = [](std::size_t, std::size_t index) { return noise(index) > 0 ? 1 : 0; };
  const Coordinate few_kinds = [](std::size_t row, std::size_t index) {
    return noise(row % 3 * usual_dims + index % usual_dims);
  };
  for (const Coordinate& coordinate : {corners, few_kinds}) {
    const Arguments search = search_in(folder, coordinate) + Arguments{"--no-timing", "--output", "-", "--variant"};
    const std::string expected = run(search + Arguments{"cpu/serial"}).out;
    ASSERT_NE(expected, "");
    for (const std::string step : {"exact-tiles", "tiled-product", "tensor-cores"}) {
      if (GetParam() == "opencl" && step == "tensor-cores") continue;
      const std::string found = run(search + Arguments{GetParam() + "/" + step}).out;
      EXPECT_EQ(indexes_in(found), indexes_in(expected)) << step;
    }
  }
}

// The first overflows the rerank's queue, and the second keeps its list in global memory.
TEST_P(GpuGroups, KeepsLongLists) {
  for (const char* k : {"300", "1400"}) {
    solve({"--variant", GetParam() + "/exact-tiles", "--size", "17000", "--query-count", "1", "--dims", "2", "-k", k});
  }
}

TEST_P(GpuGroups, AutoSaysWhatItPickedAndFallsBackForWantOfMemory) {
  const Arguments search{"--variant", GetParam() + "/auto", "--size", "3001", "--query-count", "10", "--dims", "14"};
  expect_result(search, {{"picked", "exact-tiles"}});
  // The input and the answer take 165 KiB, and outside the simulator their guards take 48 more.
  const char* just_those = GetParam() == "sim" ? "166K" : "214K";
  EXPECT_NE(solve(search + Arguments{"--max-memory", just_those}).at(0).at("picked"), "exact-tiles");
}

GPULAB_TEST_ON(Halves, "cuda", "sim");

// Each width that has a kernel of its own, with and without room for the four columns of lengths.
TEST_P(Halves, AreRightInEveryWidth) {
  for (const char* width : {"12", "13", "43", "76", "140", "141"}) {
    expect_result(
        {"--variant", GetParam() + "/tensor-cores", "--size", "1100", "--query-count", "9", "--dims", width, "-k", "2"},
        {{"hard_queries", 0}});
  }
}

GPULAB_TEST_ON(LargeGroups, "cuda");

// On Hopper: each size of run, stages of each length, and queries that stay in shared memory or stream through it.
TEST_P(LargeGroups, AreRightInEveryRing) {
  for (const char* width : {"5", "20", "40", "60", "100", "268", "300", "450", "1001"}) {
    solve(all_with_groups(GetParam()) +
          Arguments{"--size", "30006", "--query-count", "802", "--chunks", "2", "--dims", width});
  }
}

TEST_P(LargeGroups, OverflowTheQueueWithoutBeingHard) {
  const Arguments search{"--variant", products_of(GetParam()), "--size", "400000", "--query-count", "40"};
  expect_result(search + Arguments{"-k", "300", "--dims", "32"}, {{"hard_queries", 0}});
  solve(search + Arguments{"--radius", "1.3"});
}

TEST_P(LargeGroups, AutoTakesTheTreeOnlyWhereItPays) {
  const Arguments search{"--variant", "cuda/auto", "--size", "200000", "--dims"};
  expect_result(search + Arguments{"3"}, {{"picked", "tree"}});
  expect_result(search + Arguments{"16"}, {{"picked", "tensor-cores"}});
}

}  // namespace
}  // namespace gpulab::testing
