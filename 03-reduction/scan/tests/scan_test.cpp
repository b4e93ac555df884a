#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

#include "harness/random.hpp"
#include "input/numbers.hpp"
#include "problem.hpp"
#include "testing/backends.hpp"

namespace gpulab::testing {
namespace {

using Numbers = std::vector<std::int32_t>;

std::string as_lines(const Numbers& numbers) { return fmt::format("{}\n", fmt::join(numbers, "\n")); }

// The standard library's answer, in 64 bits.
Numbers running_totals(const Numbers& values, bool exclusive) {
  std::vector<std::int64_t> totals(values.size() + 1);
  std::inclusive_scan(values.begin(), values.end(), totals.begin() + 1, std::plus(), std::int64_t{0});
  return exclusive ? Numbers(totals.begin(), totals.end() - 1) : Numbers(totals.begin() + 1, totals.end());
}

GPULAB_TEST_ON(Ladder, "cpu", "cuda", "opencl", "sim");

// Sizes at and around the edges of warps, blocks and tiles, with totals of either sign that fill 31 bits.
TEST_P(Ladder, AgreesWithTheStandardLibraryOnSeededFiles) {
  const TemporaryFolder folder;
  std::uint64_t seed = 0;
  for (const std::size_t size : {1U, 2U, 3U, 33U, 1023U, 1025U, 2050U, 8191U, 8192U, 8193U, 24579U}) {
    const Random random(++seed, 0);
    Numbers values(size);
    for (std::size_t i = 0; i < size; ++i) values[i] = static_cast<std::int32_t>(random.bits(i)) / 2;
    std::adjacent_difference(values.begin(), values.end(), values.begin());
    const bool exclusive = seed % 2 == 0;
    const Numbers sums = running_totals(values, exclusive);
    Arguments arguments{"--input", folder.write("values.txt", as_lines(values)), "--header", "no", "--totals", "no"};
    if (exclusive) arguments.emplace_back("--exclusive");
    expect_result(arguments,
                  {{"last", sums.back()}, {"checksum", std::accumulate(sums.begin(), sums.end(), std::int64_t{0})}});
  }
}

// 300,007 elements make several tiles in the second pass, and several pieces for three cores. 5 leave cores with none.
TEST_P(Ladder, IsRightWithOddBlocksAndThreads) {
  solve({"--size", "300007", "--seed", "2", "--block-size", "96", "--threads", "1,3", "--exclusive"});
  solve({"--size", "5", "--block-size", "3", "--threads", "7"}, {"warp-shuffle", "three-passes", "wide-loads"});
}

TEST_P(Ladder, ReadsUsersFiles) {
  expect_result({"--input", data_file("steps.txt")}, {{"last", 68961}, {"checksum", 104009562}});
  expect_result({"--input", data_file("steps.txt"), "--exclusive"}, {{"last", 68926}, {"checksum", 103940601}});
  expect_result({"--input", data_file("ledger.csv"), "--columns", "change"}, {{"last", -1}, {"checksum", 16777213}});
}

TEST_P(Ladder, IsRightWhereOnlyAPartOfTheNumbersOverflows) {
  const TemporaryFolder folder;
  const std::string path = folder.write("swing.txt", "-2147483648\n2147483647\n2147483647\n1\n");
  expect_result({"--input", path}, {{"last", INT32_MAX}, {"checksum", 2147483644}});
}

GPULAB_TEST_ON(Counts, "sim");

TEST_P(Counts, ShowWhatEachStepSaves) {
  const std::string steps = "sim/kogge-stone,sim/brent-kung,sim/warp-shuffle,sim/wide-loads,sim/look-back";
  const Json runs = run({"--variant", steps, "--size", "2^16", "--no-timing", "--json", "-"}).runs();
  const auto count = [&](std::size_t step, const char* name) { return runs[step]["counts"][name].get<double>(); };
  EXPECT_EQ(count(0, "barriers"), 64 * 22);
  EXPECT_EQ(count(1, "barriers"), 64 * 22);
  EXPECT_EQ(count(2, "barriers"), 64 * 2);
  EXPECT_LT(count(1, "shared_requests"), count(0, "shared_requests") / 2);
  EXPECT_NEAR(count(3, "load_sectors") / count(4, "load_sectors"), 2, 0.1);
}

TEST_F(OclgrindTest, EveryVariantIsClean) { expect_clean({"--size", "1031", "--block-size", "24"}); }

TEST(Program, WritesAndPrintsEveryDigit) {
  const Arguments ledger{"--input", data_file("ledger.csv"), "--columns", "change", "--backend", "cpu", "--no-timing"};
  EXPECT_EQ(run(ledger + Arguments{"--output", "-"}).out, "16777217\n-3\n-1\n");
  EXPECT_EQ(run(ledger + Arguments{"--output", "-", "--exclusive"}).out, "0\n16777217\n-3\n");
  EXPECT_THAT(run(ledger + Arguments{"--print"}).out, AllOf(HasSubstr(" -16777220 "), HasSubstr("last -1,")));
}

TEST(Program, TakesSeveralColumnsRowByRowAndSaysSo) {
  const TemporaryFolder folder;
  const Outcome outcome = run(
      {"--input", folder.write("two.csv", "a,b\n5,20\n300,7\n"), "--backend", "cpu", "--no-timing", "--output", "-"});
  EXPECT_EQ(outcome.out, "5\n25\n325\n332\n");
  EXPECT_THAT(outcome.err, HasSubstr("row by row"));
}

TEST(Program, LeavesOutARowOfMeansThoughItIsNotWhole) {
  const TemporaryFolder folder;
  const std::string path = folder.write("rain.csv", "day,mm\nMon,4\nTue,9\nWed,1\nThu,8\nMean,5.5\n");
  EXPECT_EQ(run({"--input", path, "--totals", "yes", "--backend", "cpu", "--no-timing", "--output", "-"}).out,
            "4\n13\n14\n22\n");
}

TEST(Program, RefusesWhatThirtyTwoBitsCannotHoldWithItsLine) {
  const TemporaryFolder folder;
  for (const auto& [text, cause] :
       {std::pair("7\n\n1.5\n", "line 3, column 0: '1.5' is not a whole number"),
        {"7\n16777216.5\n", "line 2, column 0: '16777216.5' is not a whole number"},
        {"-7\n2147483648\n", "line 2, column 0: '2147483648' does not fit in 32 bits"},
        {"7\n-2147483649\n", "line 2, column 0: '-2147483649' does not fit in 32 bits"},
        {"2147483647\n1\n-9\n", "line 2, column 0: '1' takes the running total to 2147483648"},
        {"-2147483648\n-1\n", "takes the running total to -2147483649"},
        {"", "empty"}}) {
    EXPECT_THAT(refusal({"--input", folder.write("bad.txt", text)}), HasSubstr(cause));
  }
  // One vector of one float, which is 1.5.
  EXPECT_THAT(refusal({"--input", folder.write("bad.fvecs", std::string("\1\0\0\0\0\0\xC0\x3F", 8))}),
              HasSubstr("row 0, column 0 (from 0): 1.5 is not a whole number"));
  EXPECT_THAT(refusal({"--size", "2^20", "--max-memory", "6M"}), HasSubstr("--max-memory"));
}

TEST(Generator, TakesOffWhatItAddedSoThatNoSizeOverflows) {
  static_assert(9 * scan::climb <= INT32_MAX);
  const Random random(1, 0);
  for (const std::size_t top : {scan::climb, 101 * scan::climb}) {
    for (const std::size_t distance : {std::size_t{0}, std::size_t{1}, std::size_t{12345}, scan::climb - 1}) {
      const std::int32_t added = scan::generated_number(random, top - 1 - distance);
      EXPECT_THAT(added, AllOf(::testing::Ge(1), ::testing::Le(9)));
      EXPECT_EQ(scan::generated_number(random, top + distance), -added);
    }
  }
}

// Whether the check, or one of the traps, rejects a right answer that `spoil` has changed.
bool is_caught(const Numbers& values, bool exclusive, const std::function<void(Numbers&)>& spoil) {
  const scan::Problem whole(values, exclusive);
  std::vector<std::unique_ptr<Problem>> problems = whole.traps();
  problems.push_back(whole.smaller(values.size()));
  return std::ranges::any_of(problems, [&](const std::unique_ptr<Problem>& one) {
    auto& problem = static_cast<scan::Problem&>(*one);
    problem.sums = running_totals(problem.values, exclusive);
    spoil(problem.sums);
    try {
      problem.check();
    } catch (const WrongAnswer&) {
      return true;
    }
    return false;
  });
}

TEST(Check, RejectsPlantedMistakes) {
  Options options;
  options.size = 3000;
  const Numbers values = scan::generate(options);
  for (const bool exclusive : {false, true}) {
    const auto catches = [&](const auto& spoil) { return is_caught(values, exclusive, spoil); };
    EXPECT_FALSE(catches([](Numbers&) {}));
    EXPECT_TRUE(catches([](Numbers& sums) { ++sums.back(); }));
    EXPECT_TRUE(catches([](Numbers& sums) { std::ranges::for_each(sums, [](auto& sum) { ++sum; }); }));
    EXPECT_TRUE(catches([](Numbers& sums) { std::shift_right(sums.begin(), sums.end(), 1); }));
    EXPECT_TRUE(catches([](Numbers& sums) {  // a carry is lost
      std::for_each(sums.begin() + 1024, sums.end(), [carry = sums[1023]](auto& sum) { sum -= carry; });
    }));
    EXPECT_TRUE(catches([](Numbers& sums) {  // which the small totals of this input would survive
      for (std::int32_t& sum : sums) sum = static_cast<std::int32_t>(static_cast<float>(sum));
    }));
  }
}

TEST(Check, TellsATotalOfMinusOneFromThePoison) {
  Numbers values(20'000, 1);  // longer than the other trap
  values.back() = -20'000;
  EXPECT_FALSE(is_caught(values, false, [](Numbers&) {}));
  EXPECT_TRUE(is_caught(values, false, [](Numbers& sums) {
    if (sums.size() == 20'000) sums.back() = -1;
  }));
}

TEST(Check, NamesTheFirstWrongSum) {
  scan::Problem problem({3, 1, 4, 1}, false);
  problem.sums = {3, 4, -1, 0};
  EXPECT_EQ(message_of<WrongAnswer>([&] { problem.check(); }), "sums[2] is -1 (or was never written), expected 8");
}

}  // namespace
}  // namespace gpulab::testing
