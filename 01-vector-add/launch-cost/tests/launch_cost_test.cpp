#include "testing/backends.hpp"

namespace gpulab::testing {
namespace {

GPULAB_TEST_ON(Ladder, "cpu", "cuda", "opencl", "sim");

TEST_P(Ladder, CountsEveryAddition) {
  for (const int size : {1, 257, 1009}) expect_result({"--size", std::to_string(size)}, {{"value", size}});
}

GPULAB_TEST_ON(Launches, "cuda", "opencl");

TEST_P(Launches, SlowFormsDoFewerAdditionsAndSaySo) {
  const Json runs = run({"--backend", GetParam(), "--no-timing", "--json", "-"}).runs();
  EXPECT_EQ(runs.front()["problem"]["size"], 5000);
  EXPECT_EQ(runs.front()["result"]["value"], 5000);
  EXPECT_THAT(runs.front()["notes"].dump(), HasSubstr("only 5000 additions"));
  EXPECT_EQ(runs.back()["result"]["value"], 1'000'000);
}

TEST_F(OclgrindTest, EveryVariantIsClean) { expect_clean({"--size", "37"}); }

TEST(Program, RefusesMoreThanAFloatCanCount) { EXPECT_THAT(refusal({"--size", "2^24+1"}), HasSubstr("16777216")); }

}  // namespace
}  // namespace gpulab::testing
