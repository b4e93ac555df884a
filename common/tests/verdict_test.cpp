// What the harness says of each variant in ../planted/. Their input is 1, 2, 3, ... and they should double it.
#include "testing/backends.hpp"

namespace gpulab::testing {
namespace {

Outcome run_variants(const std::string& names, const Arguments& more = {}) {
  return run(Arguments{"--variant", names, "--repeat", "2", "--json", "-"} + more);
}

// Expects this status and no figures, and returns the reason.
std::string reason_for(const Json& run, const std::string& status) {
  EXPECT_EQ(run["status"], status) << run;
  for (const char* key : {"compute_ms", "end_to_end_ms", "rate", "result"}) EXPECT_FALSE(run.contains(key)) << run;
  return run.value("reason", "");
}

// A right variant goes first, so that the right answer is lying in memory for the wrong one to leave there.
std::string why_wrong(const std::string& backend, const std::string& name, const Arguments& more = {}) {
  const Outcome outcome = run_variants(backend + "/right," + backend + '/' + name, more);
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_EQ(outcome.runs()[0]["status"], "ok");
  return reason_for(outcome.runs()[1], "wrong");
}

GPULAB_TEST_ON(Planted, "cpu", "cuda", "opencl");

TEST_P(Planted, RightVariantHasBothTimesAndItsResult) {
  const Outcome outcome = run_variants(GetParam() + "/right");
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  const Json run = outcome.runs()[0];
  EXPECT_EQ(run["result"]["checksum"], 1000 * 1001);
  for (const char* clock : {"compute_ms", "end_to_end_ms"}) {
    EXPECT_EQ(run[clock]["samples"].size(), 2);
    EXPECT_LE(run[clock]["min"], run[clock]["median"]);
    EXPECT_LE(run[clock]["median"], run[clock]["max"]);
  }
}

TEST_P(Planted, LastElementDroppedIsWrong) {
  EXPECT_THAT(why_wrong(GetParam(), "last-dropped"), AllOf(HasSubstr("out[999]"), HasSubstr("expected 2000")));
}

TEST_P(Planted, OutputLeftUnwrittenIsWrong) {
  EXPECT_THAT(why_wrong(GetParam(), "unwritten"), AllOf(HasSubstr("out[0]"), HasSubstr("never written")));
}

TEST_P(Planted, NanIsWrong) { EXPECT_THAT(why_wrong(GetParam(), "nan"), HasSubstr("out[7] is nan, expected 16")); }

TEST_P(Planted, RightOnlyOnTheFirstCallIsWrong) {
  EXPECT_THAT(why_wrong(GetParam(), "first-call-only"), HasSubstr("right on its first call"));
}

GPULAB_TEST_ON(PlantedOnDevice, "cuda", "opencl");

TEST_P(PlantedOnDevice, WritingPastTheEndIsWrong) {
  EXPECT_THAT(why_wrong(GetParam(), "overrun", {"--size", "257"}), HasSubstr("past the end"));
}

TEST_P(PlantedOnDevice, RefusedLaunchFailsAndTheNextVariantRuns) {
  const Outcome outcome = run_variants(GetParam() + "/bad-launch," + GetParam() + "/after-bad-launch");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(reason_for(outcome.runs()[0], "failed"), ::testing::ContainsRegex("pp:[0-9]+"));
  EXPECT_EQ(outcome.runs()[1]["status"], "ok");
}

TEST_P(PlantedOnDevice, EachBlockSizeIsARunAndAnImpossibleOneIsSkipped) {
  const Outcome outcome = run_variants(GetParam() + "/right", {"--block-size", "32,33,1M"});
  EXPECT_EQ(outcome.exit_code, 0);
  const Json runs = outcome.runs();
  ASSERT_EQ(runs.size(), 3);
  EXPECT_EQ(runs[1]["block_size"], 33);
  EXPECT_EQ(runs[1]["status"], "ok");
  EXPECT_THAT(reason_for(runs[2], "skipped"), HasSubstr("at most"));
}

TEST_P(PlantedOnDevice, MemoryCapSkips) {
  const Outcome outcome = run_variants(GetParam() + "/right", {"--max-memory", "5K"});
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(reason_for(outcome.runs()[0], "skipped"), HasSubstr("device memory"));
}

GPULAB_TEST_ON(PlantedInCuda, "cuda");

TEST_P(PlantedInCuda, FaultFailsAndThoseAfterItAreNotBlamed) {
  const Outcome outcome = run_variants("cuda/right,cuda/faults,cuda/after-fault");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_EQ(outcome.runs()[0]["status"], "ok");
  EXPECT_THAT(reason_for(outcome.runs()[1], "failed"), HasSubstr("illegal"));
  EXPECT_THAT(reason_for(outcome.runs()[2], "skipped"), HasSubstr("cuda/faults"));
}

GPULAB_TEST_ON(PlantedInOpenCl, "opencl");

TEST_P(PlantedInOpenCl, BuildLogIsShownWhole) {
  const Outcome outcome = run({"--variant", "opencl/typo"});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("typo.cl"), HasSubstr("first_undeclared"), HasSubstr("second_undeclared")));
}

TEST_F(OclgrindTest, FindsAMissingBarrier) {
  expect_clean({"--variant", "opencl/right"});
  EXPECT_THAT(watch({"--variant", "opencl/missing-barrier"}).log, HasSubstr("data race"));
}

TEST(Verdict, BugThatARoundSizeHidesIsFoundOnASmallTrial) {
  EXPECT_THAT(why_wrong("cpu", "whole-blocks-only", {"--size", "2^14"}), HasSubstr("small trial"));
}

TEST(Verdict, ThrowFailsAndTheNextVariantRuns) {
  const Outcome outcome = run_variants("cpu/throws,cpu/slow", {"--size", "10"});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(reason_for(outcome.runs()[0], "failed"), HasSubstr("the variant"));
  EXPECT_EQ(outcome.runs()[1]["status"], "ok");
}

TEST(Verdict, CrashNamesTheVariantAndStillWritesTheRecord) {
  const TemporaryFolder folder;
  const Outcome outcome = run({"--variant", "cpu/right,cpu/crashes,cpu/slow", "--json", folder.path("record.json")});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("cpu/crashes crashed with a segmentation fault"));
  const Json runs = Json::parse(folder.read("record.json"))["runs"];
  EXPECT_EQ(runs[0]["status"], "ok");
  EXPECT_THAT(reason_for(runs[1], "failed"), HasSubstr("crashed"));
  EXPECT_THAT(reason_for(runs[2], "skipped"), HasSubstr("cpu/crashes"));
}

TEST(Verdict, WrongAnswerIsNeverWritten) {
  const TemporaryFolder folder;
  const std::string answer = folder.write("answer.csv", "earlier work\n");
  EXPECT_EQ(run({"--variant", "cpu/last-dropped", "--size", "3", "--output", answer}).exit_code, 1);
  EXPECT_EQ(folder.read("answer.csv"), "earlier work\n");
  EXPECT_EQ(run({"--variant", "cpu/right,cpu/last-dropped", "--size", "3", "--output", answer}).exit_code, 1);
  EXPECT_EQ(folder.read("answer.csv"), "2\n4\n6\n");
}

}  // namespace
}  // namespace gpulab::testing
