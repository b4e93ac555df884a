#include <cmath>

#include "harness/random.hpp"
#include "problem.hpp"
#include "testing/backends.hpp"

namespace gpulab::testing {
namespace {

GPULAB_TEST_ON(Ladder, "cpu", "cuda", "opencl");

TEST_P(Ladder, IsRightAtAwkwardSizes) {
  for (const int size : {1, 2, 33, 257, 4097, 8193, 65537}) {
    expect_result({"--size", std::to_string(size), "--generate", "ones"}, {{"value", size}});
  }
  for (const char* op : {"sum", "min", "max"}) solve({"--size", "100003", "--op", op, "--block-size", "32,256"});
}

TEST_P(Ladder, ReadsUsersFiles) {
  expect_result({"--input", data_file("spreadsheet.csv"), "--columns", "1"}, {{"value", 9.25}});
  expect_result({"--input", data_file("spreadsheet.csv"), "--columns", "width", "--op", "min"}, {{"value", 0.5}});
  expect_result({"--input", data_file("all-negative.txt"), "--op", "max"}, {{"value", -2.0}});
}

TEST_P(Ladder, CountsPastTwoToTheTwentyFourOnceThereIsNoLoneAccumulator) {
  const Outcome outcome =
      run({"--generate", "ones", "--size", "17000000", "--backend", GetParam(), "--no-timing", "--json", "-"});
  EXPECT_EQ(outcome.exit_code, 0);
  const Json runs = outcome.runs();
  EXPECT_EQ(runs.front()["status"], "skipped");
  EXPECT_THAT(runs.front()["reason"].get<std::string>(), HasSubstr("stalls at 2^24"));
  EXPECT_EQ(runs[GetParam() == "cpu" ? 1 : runs.size() - 1]["result"]["value"], 17'000'000);
}

TEST_F(OclgrindTest, EveryVariantIsClean) {
  for (const char* op : {"sum", "min", "max"}) expect_clean({"--size", "1031", "--block-size", "32", "--op", op});
}

TEST(Program, NamingTheSerialStepShowsItStall) {
  const Outcome outcome = run({"--generate", "ones", "--size", "17000000", "--variant", "cpu/serial", "--no-timing"});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.out, HasSubstr("16777216"));
}

TEST(Program, RefusesASumThatWouldOverflow) {
  EXPECT_THAT(refusal({"--input", TemporaryFolder().write("huge.csv", "3e38\n3e38\n")}), HasSubstr("overflow"));
}

TEST(Check, CatchesOneDroppedElementAndNan) {
  const std::vector<float> values = Random(1, 0).uniform_array(100'000);
  double sum = 0;
  for (const float value : values) sum += value;
  reduction::Problem problem(reduction::Op::sum, values);
  problem.answer[0] = static_cast<float>(sum);
  EXPECT_NO_THROW(problem.check());
  problem.answer[0] = static_cast<float>(sum - 0.5);
  EXPECT_THROW(problem.check(), WrongAnswer);
  problem.answer[0] = std::nanf("");
  EXPECT_THROW(problem.check(), WrongAnswer);
}

}  // namespace
}  // namespace gpulab::testing
