// The CPU's expert steps. They all add a score up in one order, so they must agree to the last bit, ties included. That
// is stricter than the program's own check, which each run must pass too.
#include <fmt/format.h>

#include <functional>

#include "cpu/expert/grid.hpp"
#include "cpu/expert/select.hpp"
#include "harness/random.hpp"
#include "testing/program.hpp"

namespace gpulab::testing {
namespace {

class CpuExperts : public ::testing::Test {
 protected:
  using Coordinate = std::function<double(std::size_t row, std::size_t d, double normal)>;

  void SetUp() override {
#ifndef _OPENMP
    GTEST_SKIP() << "this build has no OpenMP";
#endif
  }

  std::string file_of(std::size_t rows, std::size_t dims, const Coordinate& coordinate) {
    const Random random(5, ++files_);
    std::string text;
    for (std::size_t i = 0; i < rows * dims; ++i) {
      const auto value = static_cast<float>(coordinate(i / dims, i % dims, random.normal(i)));
      text += fmt::format("{}{}", double{value}, (i + 1) % dims == 0 ? '\n' : ',');
    }
    return folder_.write(fmt::format("{}.csv", files_), text);
  }

  // LLVM's OpenMP leaks if a team outgrows its first size by much, so it is told of all six threads from the start.
  static std::string answer_of(const std::string& step, const Arguments& search) {
    const Outcome outcome = run(search + Arguments{"--variant", "cpu/" + step, "--no-timing", "--output", "-"},
                                {"env", "OMP_WAIT_POLICY=passive", "OMP_NUM_THREADS=6"});
    EXPECT_EQ(outcome.exit_code, 0) << step << ": " << outcome.err;
    EXPECT_NE(outcome.out, "") << step;
    return outcome.out;
  }

  static void expect_agreement(const Arguments& search, const std::string& judge = "blocked",
                               const Arguments& steps = {"product", "tree"}) {
    SCOPED_TRACE(::testing::PrintToString(search));
    const std::string expected = answer_of(judge, search);
    for (const std::string& step : steps) {
      EXPECT_TRUE(answer_of(step, search + Arguments{"--threads", "6"}) == expected) << step;
    }
  }

  static std::string picked_for(const Arguments& search) {
    const Json ran =
        run(search + Arguments{"--variant", "cpu/auto", "--threads", "2", "--no-timing", "--json", "-"}).runs()[0];
    EXPECT_EQ(ran["status"], "ok") << ran.value("reason", "");
    return ran["result"].value("picked", "");
  }

 private:
  TemporaryFolder folder_;
  std::uint64_t files_ = 0;
};

TEST_F(CpuExperts, EarlierPointWinsEveryTie) {
  const Arguments all{"blocked", "product", "tree", "auto"};
  const auto lattice = [](std::size_t, std::size_t, double normal) { return std::round(normal); };
  const Arguments input{"--input", file_of(600, 3, lattice)};
  expect_agreement(input + Arguments{"-k", "9", "--theiler", "40"}, "serial", all);
  expect_agreement(input + Arguments{"-k", "20", "--norm", "max", "--chunks", "3"}, "serial", {"blocked", "tree"});
  expect_agreement(input + Arguments{"--radius", "2", "--theiler", "3"}, "serial", all);
  // So few queries that the threads take slices of the points, and a k for which a list is not kept in order.
  const Arguments sliced{"--input", file_of(28'000, 2, lattice), "--queries", file_of(3, 2, lattice)};
  for (const char* k : {"5", "200"}) expect_agreement(sliced + Arguments{"-k", k}, "serial", all);
}

// With so many points in so few dimensions, neighbours are closer than a step of the product's grid.
TEST_F(CpuExperts, AgreeWhereTheGridIsCoarse) {
  for (const char* dims : {"1", "2", "5"}) {
    const Arguments shape{"--size", "3000", "--query-count", "200", "--dims", dims};
    expect_agreement(shape + Arguments{"-k", "3"});
    expect_agreement(shape + Arguments{"--radius", dims[0] == '5' ? "0.8" : "0.01"});
  }
}

TEST_F(CpuExperts, AgreeOnAwkwardData) {
  const Coordinate kinds[] = {
      [](std::size_t row, std::size_t, double normal) { return row % 37 == 0 ? 1e5 * normal : normal; },  // outliers
      [](std::size_t row, std::size_t, double normal) { return row % 3 == 0 ? normal : 0.3; },            // twins
      [](std::size_t row, std::size_t, double normal) { return row < 400 ? normal : 900 + normal; },      // clusters
      [](std::size_t row, std::size_t d, double) { return 0.3 * static_cast<double>(row * (d + 1)); },    // in order
      [](std::size_t, std::size_t, double normal) { return 1e-9 * normal; }};
  for (const Coordinate& kind : kinds) expect_agreement({"--input", file_of(700, 19, kind), "-k", "6"});
  const auto far = [](std::size_t, std::size_t, double normal) { return 300 * normal; };
  expect_agreement({"--size", "2000", "--queries", file_of(50, 4, far)});
}

// The sample that gives a query its first threshold must leave out its window, where the nearest points are.
TEST_F(CpuExperts, AgreeOnATrackWithAWideWindow) {
  const auto track = [](std::size_t row, std::size_t, double normal) { return static_cast<double>(row) + normal; };
  expect_agreement({"--input", file_of(2200, 1, track), "-k", "2", "--theiler", "150"});
}

// On both sides of the ends of a leaf, a panel, a node, a tile of queries and a block of them.
TEST_F(CpuExperts, AgreeAroundTheEndsOfTheirTiles) {
  for (const char* size : {"31", "33", "64", "385", "513"})
    expect_agreement({"--size", size, "--dims", "17", "-k", "9"});
  expect_agreement({"--size", "8193", "--dims", "2", "--query-count", "7", "--radius", "2"});
  expect_agreement({"--size", "1650", "--dims", "3", "--chunks", "50", "--theiler", "2"});
}

TEST_F(CpuExperts, ThreadsBuildALargeTreeTogether) {
  expect_agreement({"--size", "40000", "--dims", "2", "--query-count", "100"}, "blocked", {"tree"});
}

TEST_F(CpuExperts, AutoPicksByTheShapeAndTheData) {
  EXPECT_EQ(picked_for({"--size", "6"}), "serial");
  EXPECT_EQ(picked_for({"--size", "4000", "--dims", "2"}), "tree");
  EXPECT_EQ(picked_for({"--size", "4000", "--dims", "2", "--query-count", "2"}), "blocked");
  EXPECT_EQ(picked_for({"--size", "2000", "--dims", "24"}), "product");
  EXPECT_EQ(picked_for({"--size", "2000", "--dims", "24", "--norm", "max"}), "blocked");
  const auto curve = [](std::size_t row, std::size_t d, double) {
    return std::sin(static_cast<double>(row * (d + 1)) / 2000);
  };
  EXPECT_EQ(picked_for({"--input", file_of(2000, 24, curve)}), "tree");
}

// The problem fits, but a panel of its points does not.
TEST_F(CpuExperts, AutoFallsBackWhereMemoryIsShort) {
  EXPECT_EQ(picked_for({"--size", "5", "--dims", "2000", "--max-memory", "50000"}), "serial");
  EXPECT_EQ(picked_for({"--size", "5", "--dims", "2000"}), "blocked");
}

// In few dimensions the roundings of a query and a point can line up, so the bound is nearly reached.
TEST(CpuProduct, BoundPassesAllThatBeatTheThresholdAndFewOthers) {
  namespace cpu = knn::cpu;
  for (const std::uint32_t dims : {1U, 2U, 7U}) {
    const std::vector<float> points = Random(7, dims).normal_array(std::size_t{cpu::panel_points} * dims);
    const knn::Task task{.search = {.n = cpu::panel_points, .dims = dims}, .points = points.data()};
    std::vector<float> centre(dims);
    const cpu::Grid grid = cpu::fit_grid(task, centre.data());
    std::vector<cpu::PanelRow> rows(dims);
    std::vector<cpu::WordRow> words(cpu::words_for(dims));
    cpu::Prefetcher none;
    cpu::fill_panel(points.data(), cpu::panel_points, dims, dims, rows.data(), none);
    const cpu::Measures measures = cpu::quantise_panel(grid, rows.data(), dims, words.data(), none);
    const auto at = [](const auto& row, unsigned point) { return row[point / cpu::lanes][point % cpu::lanes]; };

    unsigned lost = 0;
    unsigned needless = 0;
    for (unsigned pair = 0; pair < cpu::panel_points * cpu::panel_points; ++pair) {
      const unsigned q = pair / cpu::panel_points;
      const unsigned p = pair % cpu::panel_points;
      cpu::Words sums = cpu::first_sums(measures, p / cpu::lanes);
      for (const cpu::WordRow& row : words)
        sums = cpu::add_products(sums, cpu::with_query_offset(at(row, q)), row[p / cpu::lanes]);
      const cpu::Bound bound(grid, dims, at(measures.squared_length, q), at(measures.squared_move, q),
                             at(measures.squared_move, p));
      const float score = knn::score(knn::Norm::euclidean, task.point(q), task.point(p), dims);
      lost += sums[p % cpu::lanes] > bound.limit(std::nextafter(score, knn::infinity)) ? 0U : 1U;
      needless += sums[p % cpu::lanes] > bound.limit(score / 2) ? 1U : 0U;
    }
    EXPECT_EQ(lost, 0) << dims;
    EXPECT_LT(needless, cpu::panel_points * cpu::panel_points / 4) << dims;
  }
}

TEST(CpuSelection, PutsTheLeastKeysFirstInAnyOrder) {
  using knn::cpu::Key;
  const Random random(6, 0);
  const std::function<Key(Key)> orders[] = {
      [](Key i) { return i; }, [](Key i) { return -i; }, [](Key i) { return i % 2 == 0 ? i : -i; },
      [&](Key i) { return static_cast<Key>(random.bits(static_cast<std::uint64_t>(i))); }};
  for (const auto& order : orders) {
    for (const std::size_t nth : {1U, 2500U, 4999U}) {
      std::vector<Key> numbers(5000);
      std::iota(numbers.begin(), numbers.end(), 0);
      std::vector<Key> alone;
      std::ranges::transform(numbers, std::back_inserter(alone), order);
      std::vector<Key> sorted = alone;
      std::ranges::sort(sorted);

      std::vector<Key> spare(numbers.size());
      knn::cpu::select_keys(alone, nth);
      knn::cpu::select_keys_in_parallel(numbers, nth, order, spare.data(), 7);
      for (const std::span<Key> keys : {std::span(alone), std::span(numbers)}) {
        std::ranges::sort(keys.first(nth));
        std::ranges::sort(keys.subspan(nth));
        EXPECT_TRUE(std::ranges::equal(keys, sorted)) << nth;
      }
    }
  }
}

}  // namespace
}  // namespace gpulab::testing
