// Every variant, against the paper's formulas as they stand, and on awkward shapes against the program's reference.
#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "expert/batch.hpp"
#include "harness/random.hpp"
#include "testing/backends.hpp"

namespace gpulab::testing {
namespace {

GPULAB_TEST_ON(Ladder, "cpu", "cuda", "opencl", "sim");

// The core GPU step may decline all but the plain problem.
Arguments plain_only() { return {"/brute-force"}; }

struct Row {
  double x;
  double y;
};

double psi(std::size_t m) {
  double sum = -std::numbers::egamma;
  for (std::size_t i = 1; i < m; ++i) sum += 1 / static_cast<double>(i);
  return sum;
}

double by_the_paper(const std::vector<Row>& rows, int algorithm, std::size_t k, std::size_t theiler) {
  double sum = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::vector<Row> gaps;
    for (std::size_t j = 0; j < rows.size(); ++j) {
      if (j + theiler < i || i + theiler < j)
        gaps.push_back({std::abs(rows[i].x - rows[j].x), std::abs(rows[i].y - rows[j].y)});
    }
    std::ranges::stable_sort(gaps, {}, [](Row gap) { return std::max(gap.x, gap.y); });
    for (const auto part : {&Row::x, &Row::y}) {
      const double radius = algorithm == 1 ? std::max(gaps[k - 1].x, gaps[k - 1].y)
                                           : std::ranges::max(std::span(gaps).first(k), {}, part).*part;
      const auto count = std::ranges::count_if(
          gaps, [&](Row gap) { return algorithm == 1 ? gap.*part < radius : gap.*part <= radius; });
      sum += psi(static_cast<std::size_t>(count) + (algorithm == 1 ? 1 : 0));
    }
  }
  return psi(k) - (algorithm == 1 ? 0 : 1 / static_cast<double>(k)) + psi(rows.size()) -
         sum / static_cast<double>(rows.size());
}

// Whole numbers, so that float32 is exact. With few levels nearly every distance ties, and the earlier row must win.
TEST_P(Ladder, GivesThePapersEstimate) {
  const TemporaryFolder folder;
  const Random random(3, 0);
  for (const std::uint64_t levels : {4U, 100'000U}) {
    std::vector<Row> rows;
    std::string text;
    for (std::uint64_t i = 0; i < 151; ++i) {
      const auto x = static_cast<double>(random.bits(2 * i) % levels);
      rows.push_back({x, x + static_cast<double>(random.bits(2 * i + 1) % levels)});
      text += fmt::format("{},{}\n", rows.back().x, rows.back().y);
    }
    const Arguments input{"--input", folder.write("rows.csv", text), "--no-normalise", "--noise", "0"};
    for (const std::size_t k : {1U, 8U}) {
      for (const Json& result : solve(input + Arguments{"-k", std::to_string(k)})) {
        EXPECT_NEAR(result["mi_nats"], by_the_paper(rows, 1, k, 0), 2e-6) << levels << " levels, k " << k;
      }
    }
    for (const int algorithm : {1, 2}) {
      for (const std::size_t k : {3U, 9U, 20U}) {
        for (const Json& result : solve(
                 input + Arguments{"--algorithm", std::to_string(algorithm), "-k", std::to_string(k), "--theiler", "2"},
                 plain_only())) {
          EXPECT_NEAR(result["mi_nats"], by_the_paper(rows, algorithm, k, 2), 2e-6)
              << levels << " levels, algorithm " << algorithm << ", k " << k;
        }
      }
    }
  }
}

TEST_P(Ladder, IsRightInSeededShapes) {
  solve({"--size", "2", "-k", "1", "--surrogates", "3"});
  solve({"--size", "65", "-k", "64", "--algorithm", "2", "--block-size", "33,256"}, plain_only());
  solve({"--size", "131", "-k", "7", "--surrogates", "2", "--block-size", "33,256"});
  solve({"--size", "67", "--surrogates", "5", "--surrogate-method", "shift"});
  // OpenCL compiles its kernels for each shape, the simulator is slow, and the CPU also runs under sanitizers.
  const bool is_quick = GetParam() == "cuda";
  const std::size_t rounds = is_quick ? 40 : GetParam() == "cpu" ? 30 : 5;
  for (std::size_t round = 0; round < rounds; ++round) {
    const Random random(2024, round);
    const auto pick = [&](std::uint64_t draw, std::size_t least, std::size_t most) {
      return std::to_string(least + random.bits(draw) % (most - least + 1));
    };
    const char* dims[] = {"1", "2", "3", "4", "9"};
    solve({"--seed", std::to_string(round), "--size", pick(0, 41, is_quick ? 700 : 150), "--dims", dims[round % 5],
           "-k", pick(1, 1, 4 + 8 * (round % 3)), "--theiler", pick(2, 0, 9), "--surrogates", pick(3, 0, 3),
           "--algorithm", pick(4, 1, 2), "--norm", round % 2 == 0 ? "euclidean" : "max"},
          plain_only() + (round % 5 == 4 ? Arguments{GetParam() + "/tree"} : Arguments{}));
  }
}

TEST_P(Ladder, TakesVariablesOfDifferentWidths) {
  const TemporaryFolder folder;
  const Random random(4, 0);
  std::string text = "label,a,b,c,d\n";
  for (std::uint64_t i = 0; i < 400; i += 4) {
    text += fmt::format("text,{},{},{},{}\n", random.normal(i), random.normal(i + 1), random.normal(i + 2),
                        random.normal(i) + random.normal(i + 3));
  }
  const Arguments input{"--input", folder.write("rows.csv", text), "--norm", "euclidean"};
  const Json one_way = solve(input + Arguments{"--x", "1-3", "--y", "d"}, plain_only()).at(0);
  expect_result(input + Arguments{"--x", "d", "--y", "a,b,c"}, one_way, plain_only());
}

// All back ends shuffle alike, so they agree on a p-value that is neither end of its range.
TEST_P(Ladder, SurrogatesGiveThePValue) {
  expect_result({"--size", "100", "--correlation", "0.95", "--surrogates", "19"}, {{"p_value", 0.05}});
  const Arguments unrelated{"--size", "100", "--correlation", "0", "--surrogates", "19"};
  const Json on_cpu =
      run(unrelated + Arguments{"--variant", "cpu/serial", "--no-timing", "--json", "-"}).runs()[0]["result"];
  EXPECT_GT(on_cpu["p_value"], 0.05);
  EXPECT_LT(on_cpu["p_value"], 1);
  expect_result(unrelated, {{"p_value", on_cpu["p_value"]}});
}

GPULAB_TEST_ON(Gpu, "cuda", "opencl", "sim");

// Each tree is longer than one block can sort.
TEST_P(Gpu, TreesSpanSeveralTiles) {
  solve({"--size", "1100", "--dims", "2", "--surrogates", "1", "--theiler", "3", "--variant", GetParam() + "/tree"});
}

TEST_P(Gpu, AutoTakesTheTreeOnlyWhereItPaysAndFits) {
  const auto picked = [](const Arguments& shape) {
    return solve(shape + Arguments{"--variant", GetParam() + "/auto"}).at(0).at("picked");
  };
  EXPECT_EQ(picked({"--size", "50", "--dims", "2"}), "tuned-brute-force");
  EXPECT_EQ(picked({"--size", "2100", "--dims", "2"}), "tree");
  EXPECT_NE(picked({"--size", "2100", "--dims", "2", "--max-memory", "300K"}), "tree");
}

GPULAB_TEST_ON(Surveyed, "cuda", "opencl");

// The shape is the same both times, so only a look at the data can tell the two apart.
TEST_P(Surveyed, AutoTakesTheTreeIfTheDataFillsFewDimensions) {
  const TemporaryFolder folder;
  const Random random(5, 0);
  // Each back end's brute force is best at another shape.
  const bool is_cuda = GetParam() == "cuda";
  const std::uint64_t dims = is_cuda ? 4 : 8;
  const Arguments shape =
      is_cuda ? Arguments{"--x", "0-3", "--y", "4-7", "--surrogates", "700"} : Arguments{"--x", "0-7", "--y", "8-15"};
  for (const bool is_line : {true, false}) {
    std::string text;
    for (std::uint64_t i = 0; i < 2 * dims * (is_cuda ? 512 : 2048); ++i) {
      text += fmt::format("{}{}", random.normal(is_line ? i / dims : i), (i + 1) % (2 * dims) == 0 ? '\n' : ',');
    }
    const Json result =
        solve(shape + Arguments{"--input", folder.write("rows.csv", text), "--variant", GetParam() + "/auto"}).at(0);
    EXPECT_EQ(result.at("picked"), is_line ? "tree" : "tuned-brute-force");
  }
}

GPULAB_TEST_ON(Large, "cuda", "opencl");

TEST_P(Large, SurrogatesGoThroughInSeveralBatches) {
  ASSERT_LT(mutual_info::affordable_chunks({.n = 16, .k = 15, .surrogates = 120'000}), 120'000);
  solve({"--size", "16", "-k", "15", "--surrogates", "120000", "--variant",
         GetParam() + "/tuned-brute-force," + GetParam() + "/sorted"});
  // A tree has at least 64 slots, so this is left to a real GPU.
  if (GetParam() == "cuda") solve({"--size", "16", "-k", "15", "--surrogates", "120000", "--variant", "cuda/tree"});
}

TEST_F(OclgrindTest, EveryVariantIsClean) {
  expect_clean({"--size", "67", "--surrogates", "2"});
  expect_clean({"--size", "41", "--dims", "3", "--norm", "euclidean", "--algorithm", "2", "-k", "13", "--theiler", "2",
                "--variant", "opencl/tuned-brute-force,opencl/sorted,opencl/tree"});
}

}  // namespace
}  // namespace gpulab::testing
