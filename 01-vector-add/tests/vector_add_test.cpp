#include <cmath>

#include "problem.hpp"
#include "testing/backends.hpp"

namespace gpulab::testing {
namespace {

GPULAB_TEST_ON(Ladder, "cpu", "cuda", "opencl", "sim");

TEST_P(Ladder, IsRightAtAwkwardSizes) {
  for (const char* size : {"1", "3", "257", "1025", "4099", "100003"}) solve({"--size", size});
  solve({"--size", "4099", "--op", "mul", "--block-size", "1,33,256"});
}

TEST_P(Ladder, ReadsASpreadsheet) {
  const Arguments input{"--input", data_file("spreadsheet.csv"), "--columns", "1,2"};
  expect_result(input, {{"checksum", 15.75}});
  expect_result(input + Arguments{"--op", "mul"}, {{"checksum", -1.0}});
}

GPULAB_TEST_ON(Transfers, "cuda", "opencl");

TEST_P(Transfers, OverlappedHasOnlyAnEndToEndTimeAndSaysThatItStartsPinned) {
  const Json overlapped =
      run({"--variant", GetParam() + "/overlapped", "--size", "9000001", "--repeat", "1", "--json", "-"}).runs()[0];
  EXPECT_TRUE(overlapped.contains("end_to_end_ms")) << overlapped;
  EXPECT_FALSE(overlapped.contains("compute_ms"));
  EXPECT_THAT(overlapped["notes"].dump(), HasSubstr("pinned"));
}

GPULAB_TEST_ON(ManagedMemory, "cuda", "sim");

TEST_P(ManagedMemory, HasOnlyAnEndToEndTimeAndSaysWhereItStarts) {
  for (const char* step : {"/managed", "/prefetched"}) {
    const Json managed = run({"--variant", GetParam() + step, "--size", "4099", "--json", "-"}).runs()[0];
    if (managed["status"] == "skipped") GTEST_SKIP() << managed["reason"];
    EXPECT_TRUE(managed.contains("end_to_end_ms") || managed.contains("estimated_end_to_end_ms")) << managed;
    EXPECT_FALSE(managed.contains("compute_ms") || managed.contains("estimated_ms"));
    EXPECT_THAT(managed["notes"].dump(), HasSubstr("all on the host"));
  }
}

GPULAB_TEST_ON(WithNoGpu, "sim");

// Pinned copies carry three arrays over the link. These steps carry four, even after a run that warms the cache.
TEST_P(WithNoGpu, ManagedPagesCrossTheLinkInEveryRun) {
  for (const char* cache : {"cold", "warm"}) {
    const Json runs =
        run({"--variant", "sim/pinned,sim/managed,sim/prefetched", "--cache", cache, "--json", "-"}).runs();
    const auto ms = [&](std::size_t step) { return runs.at(step).at("estimated_end_to_end_ms").get<double>(); };
    EXPECT_GT(ms(2), 1.2 * ms(0)) << cache;
    EXPECT_GT(ms(1), 2 * ms(2)) << cache;
    EXPECT_THAT(runs[1]["bound_by"].get<std::string>(), HasSubstr("managed memory"));
  }
}

TEST_P(WithNoGpu, ManagedMemoryCountsAsDeviceMemory) {
  const Json runs = run({"--variant", "sim/zero-copy,sim/managed", "--max-memory", "16M", "--json", "-"}).runs();
  EXPECT_EQ(runs[0]["status"], "ok");
  EXPECT_THAT(runs[1].value("reason", ""), HasSubstr("of device memory"));
}

// Thrust comes after it.
Json last_step_with_no_gpu(const Arguments& arguments) {
  const Json runs = run(arguments + Arguments{"--no-timing", "--json", "-"}, {"env", "CUDA_VISIBLE_DEVICES="}).runs();
  return runs.at(runs.size() - 2);
}

TEST_P(WithNoGpu, TheSimulatorStandsInAtItsOwnSize) {
  const Json simulated = last_step_with_no_gpu({});
  EXPECT_EQ(simulated["variant"], "sim/prefetched");
  EXPECT_EQ(simulated["status"], "ok");
  EXPECT_EQ(simulated["problem"]["size"], 1 << 20);
}

TEST_P(WithNoGpu, TheCpuIsAlsoMeasuredOnTheSimulatorsProblem) {
  const Outcome outcome = run({"--variant", "cpu/serial,sim/wide-loads", "--repeat", "1", "--json", "-"});
  const Json record = Json::parse(outcome.out);
  const Json& simulated = record.at("runs").at(1);
  const Json& beside = record.at("cpu_runs_beside_sim").at(0);
  EXPECT_EQ(record["runs"][0]["problem"]["size"], 1 << 22);
  EXPECT_EQ(beside["problem"], simulated["problem"]);
  EXPECT_DOUBLE_EQ(simulated["estimated_speedup_over_serial"],
                   beside["compute_ms"]["median"].get<double>() / simulated["estimated_ms"].get<double>());
  EXPECT_THAT(outcome.err, ::testing::ContainsRegex("cpu/serial +measured.*\nsim/wide-loads +estimate"));
}

TEST_P(WithNoGpu, EstimatesTellOneBlockFromMany) {
  const Json runs = run({"--variant", "sim/one-block,sim/thread-per-element", "--json", "-"}).runs();
  EXPECT_GT(runs[0]["estimated_ms"], 20 * runs[1]["estimated_ms"].get<double>());
  EXPECT_THAT(runs[0]["bound_by"].get<std::string>(), HasSubstr("132"));
}

TEST_P(WithNoGpu, AVariantThatOverlapsItsCopiesHasOnlyOneEstimate) {
  const Json runs = run({"--variant", "sim/pageable,sim/overlapped", "--json", "-"}).runs();
  EXPECT_FALSE(runs[1].contains("estimated_ms"));
  EXPECT_LT(runs[1].at("estimated_end_to_end_ms"), runs[0].at("estimated_end_to_end_ms"));
  EXPECT_THAT(runs[1]["bound_by"].get<std::string>(), HasSubstr("copies"));
}

TEST_P(WithNoGpu, TheSimulatorTakesTheUsersSizeOrSitsOut) {
  EXPECT_EQ(last_step_with_no_gpu({"--size", "100"})["counts"]["store_sectors"], 13);
  EXPECT_THAT(last_step_with_no_gpu({"--size", "2M"})["reason"].get<std::string>(), HasSubstr("--backend sim"));
}

TEST_F(OclgrindTest, EveryVariantIsClean) { expect_clean({"--size", "1031"}); }

TEST(Check, RefusesAnErrorInTheLastBit) {
  vector_add::Problem problem(vector_add::Op::add, {1, 2}, {3, 4});
  problem.c = {4, 6};
  EXPECT_NO_THROW(problem.check());
  problem.c[1] = std::nextafter(6.0F, 7.0F);
  EXPECT_THAT(message_of<WrongAnswer>([&] { problem.check(); }), HasSubstr("c[1] is 6.00000048, expected 6"));
}

TEST(Program, WritesTheAnswer) {
  const Outcome outcome =
      run({"--input", data_file("spreadsheet.csv"), "--backend", "cpu", "--no-timing", "--output", "-"});
  EXPECT_EQ(outcome.out, "3.5\n1.75\n10.5\n");
}

TEST(Program, SaysInOneLineWhyCudaWasSkipped) {
  const Outcome outcome = run({"--size", "10", "--no-timing"}, {"env", "CUDA_VISIBLE_DEVICES="});
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("\ncuda skipped: "), Not(HasSubstr("cuda/"))));
}

TEST(Program, RefusesWhatItCannotAdd) {
  const TemporaryFolder folder;
  EXPECT_THAT(refusal({"--size", "2^40"}), HasSubstr("13194139533312 bytes"));
  EXPECT_THAT(refusal({"--size", "1M", "--max-memory", "1M"}), HasSubstr("--max-memory"));
  EXPECT_THAT(refusal({"--input", folder.write("three.csv", "1,2,3\n")}), HasSubstr("--columns"));
  EXPECT_THAT(refusal({"--input", folder.write("huge.csv", "3e38,3e38\n")}), HasSubstr("too large"));
}

TEST(Program, RefusesWhatFloatsWouldGetWrong) {
  const TemporaryFolder folder;
  EXPECT_THAT(refusal({"--input", folder.write("a.csv", "a,b\n1,2\n123456789.01,-123456788\n")}),
              AllOf(HasSubstr("float32"), HasSubstr("c[1] 8, where it is 1.01")));
  EXPECT_THAT(refusal({"--input", folder.write("a.csv", "a,b\n1e-30,1e-30\n"), "--op", "mul"}), HasSubstr("1e-60"));
  // One sum that comes near 0 by chance, and a checksum that is 0.
  const Outcome outcome = run(
      {"--input", folder.write("a.csv", "a,b\n0.30001,-0.3\n1.1,2\n-1,-2.10001\n"), "--backend", "cpu", "--no-timing"});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
}

}  // namespace
}  // namespace gpulab::testing
