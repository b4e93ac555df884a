// --answer. The planted cpu/auto is right only in its first run, declines size 13, and is wrong at size 14.
#include <filesystem>

#include "testing/program.hpp"

namespace gpulab::testing {
namespace {

TEST(Answer, RunsAutoOnceAndWritesIt) {
  const TemporaryFolder folder;
  const Outcome outcome = run(
      {"--answer", "--input", folder.write("in.csv", "1\n2\n3\n"), "--output", folder.path("out.csv"), "--json", "-"});
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_EQ(folder.read("out.csv"), "2\n4\n6\n");
  ASSERT_EQ(outcome.runs().size(), 1);
  EXPECT_EQ(outcome.runs()[0]["variant"], "cpu/auto");
  EXPECT_EQ(outcome.runs()[0]["result"]["picked"], "doubling");
  EXPECT_FALSE(outcome.runs()[0].contains("compute_ms"));
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("picked doubling"), Not(HasSubstr("the answer from"))));
}

TEST(Answer, IsShownIfItGoesToNoFile) {
  EXPECT_THAT(run({"--answer", "--size", "5000"}).out, HasSubstr("the answer from cpu/auto"));
}

TEST(Answer, IsNotWrittenUnlessItIsRight) {
  const TemporaryFolder folder;
  EXPECT_EQ(run({"--answer", "--size", "13", "--output", folder.path("out.csv")}).exit_code, 3);
  EXPECT_EQ(run({"--answer", "--size", "14", "--output", folder.path("out.csv")}).exit_code, 1);
  EXPECT_FALSE(std::filesystem::exists(folder.path("out.csv")));
}

TEST(Answer, KeepsToABackEndThatIsNamed) {
  EXPECT_EQ(run({"--answer", "--backend", "cuda"}, {"env", "CUDA_VISIBLE_DEVICES="}).exit_code, 3);
  EXPECT_EQ(run({"--answer", "--opencl-device", "999"}).exit_code, 3);
  EXPECT_THAT(refusal({"--answer", "--variant", "cpu/right"}), AllOf(HasSubstr("--answer"), HasSubstr("--variant")));
}

}  // namespace
}  // namespace gpulab::testing
