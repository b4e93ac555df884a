// `gpulab sim` as a command: its streams, its exit codes, its counts, and what it says of programs that it cannot run.
#include "simulate.hpp"

namespace gpulab::testing {
namespace {

using ::testing::ContainsRegex;

std::string refusal_of(const std::string& text) {
  const Outcome outcome = simulate(text);
  EXPECT_EQ(outcome.exit_code, 2) << outcome.err;
  EXPECT_EQ(outcome.out, "");
  return outcome.err;
}

TEST(Command, PassesArgumentsAndKeepsStandardOutputForTheProgram) {
  const TemporaryFolder folder;
  const Outcome outcome =
      run({folder.write("my file; $x.cu", "int main(int, char** v) { printf(\"%s|%s\", v[1], v[2]); }"), "--",
           "--lines", "a b"});
  expect_clean(outcome);
  EXPECT_EQ(outcome.out, "--lines|a b");
}

TEST(Command, AProgramThatFailsIsExitOne) {
  const Outcome outcome = simulate("int main() { return 2; }");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("exit code 2"));
}

TEST(Command, AFindingOutlastsAnAbruptExit) {
  expect_findings(simulate("\nint main() { int x; cudaFree(&x); _Exit(0); }"), {"2 bad-free"});
}

TEST(Command, ALeakIsANoteAtItsLine) {
  const Outcome outcome = simulate("\nint main() { float* p; cudaMalloc(&p, 8); }");
  expect_clean(outcome);
  EXPECT_EQ(reported(outcome, "note"), std::set<std::string>{"2 leak"});
}

TEST(Command, SaysTheSameTwice) {
  const std::string file = data_file("mistakes/spin_lock_without_fence.cu");
  const Outcome first = run({file, "--lines"});
  const Outcome second = run({file, "--lines"});
  EXPECT_EQ(first.out + first.err, second.out + second.err);
}

TEST(Command, RefusesBadUsage) {
  EXPECT_THAT(refusal({"no-such.cu"}), HasSubstr("no-such.cu"));
  EXPECT_THAT(refusal({data_file("features/maths.cu"), "--devices", "0"}), HasSubstr("--devices"));
}

TEST(Compiling, ErrorsAreAtTheUsersLinesAfterAllTheRewriting) {
  const std::string errors = refusal_of(R"(
    __global__ void k(int* p) { __shared__ int a[4],
      b[4]; a[0] = first_typo; }
    int main() { k<<<1,
      1>>>(nullptr); second_typo; })");
  EXPECT_THAT(errors, AllOf(ContainsRegex("test.cu:3:[0-9]+: error: [^\n]*first_typo"),
                            ContainsRegex("test.cu:5:[0-9]+: error: [^\n]*second_typo")));
}

TEST(Compiling, WhatNvccRefusesIsRefused) {
  EXPECT_THAT(refusal_of("void k() {}\nint main() { k<<<1, 1>>>(); }"),
              HasSubstr("test.cu:2: error: k is not a kernel"));
  EXPECT_THAT(refusal_of("int helper() { return 1; }\n__global__ void k() { helper(); }"),
              HasSubstr("test.cu:2: error: device code cannot call"));
  EXPECT_THAT(refusal_of("\n__global__ void k(int n) { __shared__ int s[n]; }"),
              HasSubstr("test.cu:2: error: the size of a __shared__"));
  EXPECT_THAT(refusal_of("\nint main() {\n"), HasSubstr("test.cu:2: error: this { is never closed"));
}

TEST(Compiling, WhatIsNotModelledIsNamed) {
  EXPECT_THAT(refusal_of("\n#include <thrust/sort.h>"), AllOf(HasSubstr("test.cu:2"), HasSubstr("support Thrust")));
  EXPECT_THAT(refusal_of("#include <mma.h>"), HasSubstr("tensor cores"));
  EXPECT_THAT(refusal_of("__global__ void k() { asm(\"trap;\"); }"), HasSubstr("inline PTX"));
  EXPECT_THAT(refusal_of("__global__ void k() { k<<<1, 1>>>(); }"), HasSubstr("dynamic parallelism"));
  EXPECT_THAT(refusal_of("int main() { cudaTextureObject_t t; }"), HasSubstr("unless cudaTextureObject_t is misspelt"));
}

TEST(Compiling, TakesOddButLegalSyntax) {
  const Outcome outcome = simulate(R"cu(
    extern __shared__ int dynamic[];
    extern __shared__ int dynamic[];
    template <int n, bool is_small = n < 32> requires(n > 0) __global__ void k() { printf("%d %s", n, R"(<<<")"); }
    int main() { if (1'0) k<1 << 4> << <1, 1 >> > (); cudaDeviceSynchronize(); })cu");
  expect_clean(outcome);
  EXPECT_EQ(outcome.out, "16 <<<\"");
}

// The figures are Nsight Compute's, on an H100.
TEST(Counts, AreThoseOfAGpu) {
  const Outcome outcome = run({data_file("../../benchmarks/access_patterns.cu"), "--lines"});
  expect_clean(outcome);
  // Requests, sectors for each, and bank conflicts.
  for (const char* row :
       {"off_by_one +64 +1024 +4.5 +0 ", "structs_of_three +64 +3072 +12.0 +0 ", "ragged_loop +64 +3584 +3.4 +0 ",
        "transpose_bare +16 +1024 +4.0 +15872 ", "transpose_padded +16 +1024 +4.0 +0 ",
        "strided_tree +64 +576 +3.7 +6720 ", "doubles_by_twos +64 +1024 +8.0 +1024 ",
        "float4s_by_fours +64 +1024 +16.0 +6144 ", "bytes_by_fours +64 +1024 +1.0 +0 "}) {
    EXPECT_THAT(outcome.err, ContainsRegex(row));
  }
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("[uncoalesced]"), HasSubstr("[bank-conflicts]")));
}

TEST(Counts, StayAlignedThroughALongLoopThatOneLaneEntersLate) {
  const Outcome outcome = simulate_kernel("1, 32", R"(
    if (t == 0) atomicAdd(data + 99, 1);
    for (int i = 0; i < 5000; ++i) data[32 * (i % 2) + t] = i;
    __syncthreads();
    if (t < 8) data[t] = 0;)",
                                          {"--lines"});
  EXPECT_THAT(outcome.err,
              AllOf(ContainsRegex("line 2 +0 +- +0 +1 +0 +3%"), ContainsRegex("line 3 +5000 +4.0 +0 +0 +0 +100%"),
                    ContainsRegex("line 4 +0 +- +0 +0 +1 +100%"), ContainsRegex("line 5 +1 +1.0 +0 +0 +0 +25%")));
}

}  // namespace
}  // namespace gpulab::testing
