// Where the line runs between a kernel that is right and one that is wrong.
#include "simulate.hpp"

namespace gpulab::testing {
namespace {

using ::testing::Contains;

TEST(Races, StoresOfOneValueAreANoteAndOfTwoAreARace) {
  const Outcome flag = simulate_kernel("2, 64", "\ndata[0] = 1;");
  expect_clean(flag);
  EXPECT_THAT(reported(flag, "note"), Contains("2 same-value"));
  expect_findings(simulate_kernel("2, 1", "\ndata[0] = blockIdx.x;"), {"2 race"});
}

TEST(Races, AnAtomicBetweenStoresOfOneValueDoesNotMakeThemDiffer) {
  const Outcome outcome = simulate_kernel("1, 64", "\ndata[0] = 0;\natomicAdd(data, 1);");
  expect_findings(outcome, {"2 race"});
  EXPECT_THAT(outcome.err, HasSubstr(" 1 finding."));
}

TEST(Races, ABarrierIsNotOfferedAsTheWholeCureWhereBlocksMayShare) {
  const std::string shift = "int* own = data + 128 * blockIdx.x;\nconst int next = own[t + 1];\nown[t] = next;";
  EXPECT_THAT(simulate_kernel("2, 64", shift).err, HasSubstr("A barrier joins only one block"));
  EXPECT_THAT(simulate_kernel("1, 64", shift).err, ::testing::Not(HasSubstr("A barrier joins only one block")));
}

TEST(Races, AreFoundWhateverTheData) {
  const Outcome outcome = simulate_kernel("1, 64", R"(
    const int next = data[t + 1];
    data[t] = next;)");
  expect_findings(outcome, {"3 race"});
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("test.cu:2: kernel k, block (0,0,0), thread (0,0,0) reads"),
                                 HasSubstr("thread (1,0,0) writes")));
}

TEST(Races, NeighbouringBytesAreNoRace) {
  expect_clean(
      simulate_kernel("2, 64", "data[t] == 0 ? void() : __trap(); ((char*)data)[2048 + 64 * blockIdx.x + t] += 1;"));
  expect_findings(simulate_kernel("1, 2", "\nif (t == 0) data[0] = 1;\nelse ((char*)data)[3] = 1;"), {"3 race"});
}

TEST(Races, AnAtomicDoesNotOrderAPlainAccess) {
  expect_findings(simulate_kernel("1, 64", "\nif (t == 0) data[0] = 5;\natomicAdd(data, 1);"), {"3 race"});
  expect_findings(simulate_kernel("1, 64", "\natomicAdd(data, 1);\nif (t == 63) data[1] = data[0];"), {"3 race"});
}

TEST(Races, ALookBeforeAnAtomicIsExcusedOnlyIfThatAtomicCorrectsIt) {
  expect_clean(simulate_kernel("2, 64", "if (data[t + 1] + t > data[0]) atomicMax(data, data[t + 1] + t);"));
  expect_findings(simulate_kernel("1, 64", "\nconst int mine = data[0];\natomicAdd(data, 1 + mine * 0);"), {"2 race"});
}

TEST(Races, SyncwarpOrdersOnlyTheLanesOfItsMask) {
  const auto read_lane = [](const std::string& lane) {
    return simulate_kernel(
        "1, 32", "\ndata[t] = 1; __syncwarp(t < 16 ? 0xFFFF : 0xFFFF0000);\ndata[32 + t] = data[t ^ " + lane + "];");
  };
  expect_clean(read_lane("8"));
  expect_findings(read_lane("16"), {"3 race"});
}

std::string last_block(const std::string& fence) {
  return R"(
    data[1 + blockIdx.x] = 1;
    )" + fence +
         R"(
    if (atomicAdd(data, 1) == gridDim.x - 1) { data[100] = data[1] + data[2]; data[0] = 0; })";
}

TEST(Races, OnlyADeviceFenceHandsDataToAnotherBlock) {
  expect_clean(simulate_kernel("3, 1", last_block("__threadfence();")));
  expect_findings(simulate_kernel("3, 1", last_block("__threadfence_block();")), {"4 race"});
}

TEST(Races, WhatIsWrittenAfterTheFenceIsNotHandedOver) {
  expect_findings(simulate_kernel("3, 1", last_block("__threadfence(); data[1 + blockIdx.x] = 2;")), {"4 race"});
}

TEST(Races, ABarrierPassesOnAFenceOnlyIfThatCameAfterTheWrite) {
  const auto then_signal = [](const std::string& code) {
    return simulate_kernel("2, 32",
                           code + " __syncthreads();\nif (t == 0 && atomicAdd(data, 1) == 1) data[1] = data[40];");
  };
  const std::string write = "data[32 + 32 * blockIdx.x + t] = 1;";
  expect_clean(then_signal(write + "__threadfence();"));
  expect_findings(then_signal("__threadfence();" + write), {"2 race"});
}

TEST(Races, AHandOverPassesAlongAChainOfBlocksThatWaitForLaterOnes) {
  expect_clean(simulate_kernel("40, 32", R"(
    const int b = blockIdx.x;
    __shared__ int own[32];
    own[t] = b;
    if (t == 0 && b != 39) while (atomicAdd(&data[b + 1], 0) == 0) {}
    __syncthreads();
    if (t == 0 && b == 39) data[100] = 7;
    if (b != 39) assert(data[100] == 7 && own[31 - t] == b);
    if (t == 0) { __threadfence(); atomicExch(&data[b], 1); })"));
}

TEST(Races, AnAtomicOfBlockScopeRacesWithOtherBlocks) {
  expect_clean(simulate_kernel("2, 64", "atomicAdd_block(data + blockIdx.x, 1);"));
  expect_findings(simulate_kernel("2, 64", "\natomicAdd_block(data, 1);"), {"2 race"});
  expect_findings(simulate_kernel("2, 1", "\nblockIdx.x == 0 ? atomicAdd_block(data, 1) : atomicAdd(data, 1);"),
                  {"2 race"});
}

TEST(Barriers, AReturnExcusesAThreadAndGoingRoundDoesNot) {
  expect_clean(simulate_kernel("1, 64", "if (t >= 40) return; __syncthreads(); data[t] = 1;"));
  expect_findings(simulate_kernel("1, 64", "\nif (t < 40) __syncthreads();"), {"2 divergent-barrier"});
}

TEST(Shuffles, AnUndefinedValueIsAFindingOnlyIfItIsUsed) {
  const auto sum_of_20 = [](const std::string& guard, const std::string& first_stride) {
    return simulate_kernel("1, 20", "int v = 1; for (int d = " + first_stride + R"(; d > 0; d /= 2) {
      const int other = __shfl_down_sync(0xFFFFF, v, d);
      if ()" + guard + ") v += other; }\nif (t == 0) data[0] = v;");
  };
  expect_clean(sum_of_20("t + d < 20", "16"));
  expect_clean(sum_of_20("true", "8"));
  expect_findings(sum_of_20("true", "16"), {"2 bad-mask"});
}

TEST(Bounds, AFindingNamesTheArrayAndTheIndex) {
  EXPECT_THAT(simulate_kernel("1, 64", "__shared__ int tile[4][8]; tile[t / 8][t % 8] = 1;").err,
              HasSubstr("element [4][0]"));
  EXPECT_THAT(simulate_kernel("1, 1", "data[(int)t - 2] = 1;").err,
              AllOf(HasSubstr("element -2 of the 4096 bytes"), HasSubstr("test.cu:2,")));
  expect_findings(simulate_kernel("1, 8", "\nint own[4] = {};\nown[t] = 1;\ndata[t] = own[0];"), {"3 out-of-bounds"});
}

TEST(Bounds, AStructPassedByValueIsWatched) {
  expect_findings(simulate(R"(
    __device__ float3 operator+(float3 a, float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    __global__ void k(float3* p) { p[0] = p[0] + p[1]; }
    int main() { float3* p; cudaMalloc(&p, 12); cudaMemset(p, 0, 12); k<<<1, 1>>>(p); })"),
                  {"3 out-of-bounds"});
}

TEST(Bounds, AMistakeInsideALibraryIsTheCallersLine) {
  expect_findings(simulate_kernel("1, 1", "\nstd::swap(data[0], data[1024]);"), {"2 out-of-bounds"});
}

TEST(EndlessLoops, AreFoundWithNoAccessOrWithABarrier) {
  for (const char* loop : {"\nwhile (true);", "\nfor (int i = 0; i < 4;) __syncthreads();"}) {
    expect_findings(simulate_kernel("2, 64", loop, {"--max-steps", "1000000"}), {"2 never-ends"});
  }
}

TEST(EndlessLoops, NewMemoryIsProgress) {
  expect_clean(simulate_kernel("1, 1", "for (int i = 0; i < 1024; ++i) data[i] = i;", {"--max-steps", "100"}));
}

TEST(Crashes, ADivisionByZeroHasItsLine) {
  expect_findings(simulate_kernel("1, 1", "\ndata[1] = 7 / data[0];"), {"2 crash"});
}

}  // namespace
}  // namespace gpulab::testing
