// The estimate of a launch. No test here measures time: each compares estimates, which are the same in every run.
#include <sstream>

#include "simulate.hpp"

namespace gpulab::testing {
namespace {

struct Timed {
  double operator[](std::size_t index) const { return microseconds.at(index); }

  std::vector<double> microseconds;
  std::string report;
};

// Each statement runs twice, and the second time between two events. `a` and `b` are 2^22 floats that start as zeros.
Timed estimates(const std::string& kernels, const std::vector<std::string>& statements, const Arguments& flags = {}) {
  std::string text = kernels + R"(
    int main() { const int n = 1 << 22; float *a, *b, ms; cudaEvent_t start, stop;
      cudaMalloc(&a, 4 * n); cudaMalloc(&b, 4 * n); cudaMemset(a, 0, 4 * n); cudaMemset(b, 0, 4 * n);
      cudaEventCreate(&start); cudaEventCreate(&stop);)";
  for (const std::string& statement : statements) {
    text += "for (int run = 0; run < 2; ++run) { cudaEventRecord(start); " + statement +
            "; cudaEventRecord(stop); cudaEventSynchronize(stop); }"
            "cudaEventElapsedTime(&ms, start, stop); printf(\"%.9g \", 1000 * ms);";
  }
  const Outcome outcome = simulate(text + "}", flags);
  expect_clean(outcome);
  std::istringstream numbers(outcome.out);
  return {{std::istream_iterator<double>(numbers), {}}, outcome.err};
}

TEST(Estimate, OneBlockIsFarSlowerAndSaysWhy) {
  const Timed times = estimates(R"(
    __device__ void add(const float* a, float* b, int n) {
      for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) b[i] += a[i]; }
    __global__ void few(const float* a, float* b, int n) { add(a, b, n); }
    __global__ void many(const float* a, float* b, int n) { add(a, b, n); })",
                                {"few<<<1, 256>>>(a, b, n)", "many<<<n / 256, 256>>>(a, b, n)"});
  EXPECT_GT(times[0], 100 * times[1]);
  EXPECT_THAT(times.report, HasSubstr("one block uses 1 of 132 multiprocessors"));
  EXPECT_THAT(times.report, HasSubstr("gives an estimate for the NVIDIA H100"));
}

TEST(Estimate, BlocksAndWarpsThatDrawTheirJobsFromAQueueShareThem) {
  const Timed times = estimates(
      R"(
    __device__ void add(const float* a, float* b, int job, int rank, int size) {
      for (int i = 1024 * job + rank; i < 1024 * job + 1024; i += size) b[i] += a[i]; }
    __global__ void fixed(const float* a, float* b) {
      for (int job = blockIdx.x; job < 4096; job += gridDim.x) add(a, b, job, threadIdx.x, 256); }
    __global__ void by_blocks(const float* a, float* b, int* next) {
      __shared__ int job;
      for (;;) {
        if (threadIdx.x == 0) job = atomicAdd(next, 1);
        __syncthreads();
        if (job >= 4096) return;
        add(a, b, job, threadIdx.x, 256);
        __syncthreads();
      } }
    __device__ int draw(int* next) { return __shfl_sync(~0U, threadIdx.x % 32 == 0 ? atomicAdd(next, 1) : 0, 0); }
    __global__ void by_warps(const float* a, float* b, int* next) {
      for (bool more = true; more;) {
        if (const int job = draw(next); job < 4096) add(a, b, job, threadIdx.x % 32, 32); else more = false;
      } }
    int* zero() { static int* p; if (p == nullptr) cudaMalloc(&p, 4); cudaMemset(p, 0, 4); return p; })",
      {"fixed<<<528, 256>>>(a, b)", "by_blocks<<<528, 256>>>(a, b, zero())", "by_warps<<<528, 256>>>(a, b, zero())"});
  EXPECT_LT(times[1], 2 * times[0]);
  EXPECT_LT(times[2], 2 * times[0]);
}

TEST(Estimate, ALargeCopyRunsNearTheRateOfDeviceMemory) {
  const Timed times = estimates(R"(
    __global__ void copy(const float4* from, float4* to) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x; to[i] = from[i]; }
    float4* large() { float4* p; cudaMalloc(&p, 1 << 26); cudaMemset(p, 0, 1 << 26); return p; }
    float4 *from = large(), *to = large();)",
                                {"copy<<<1 << 14, 256>>>(from, to)"});
  const double gbps = 2.0 * (1 << 26) / times[0] / 1e3;
  EXPECT_GT(gbps, 2200);
  EXPECT_LT(gbps, 3352);  // the data sheet's
  EXPECT_THAT(times.report, HasSubstr("134 MB to and from device memory"));
}

TEST(Estimate, AnIndexThatTheLoopCountersChooseKeepsAnArrayInRegisters) {
  const Timed times =
      estimates(R"(
    template <int kind> __global__ void sums(const float* a, float* b, int one) { float own[8] = {};
      for (int round = 0; round < 64; ++round) for (int j = 0; j < 2; ++j) for (int i = 0; i < 8; ++i)
        own[kind == 0 ? i : (kind == 1 ? j : j * one) == 0 ? i : 7 - i] += round;
      for (int i = 0; i < 8; ++i) b[(blockIdx.x * 8 + i) * 256 + threadIdx.x] = own[i]; })",
                {"sums<0><<<264, 256>>>(a, b, 1)", "sums<1><<<264, 256>>>(a, b, 1)", "sums<2><<<264, 256>>>(a, b, 1)"});
  EXPECT_LT(times[1], 1.2 * times[0]);
  EXPECT_GT(times[2], 2 * times[0]);
}

TEST(Estimate, LaunchBoundsLeaveRegistersForTheBlocksThatTheyAskFor) {
  const Outcome outcome = simulate(R"(
    template <int blocks> __global__ __launch_bounds__(256, blocks) void many(float* a, int n) { float own[128] = {};
      for (int round = 0; round < n; ++round) for (int i = 0; i < 128; ++i) own[i] += a[round];
      for (int i = 0; i < 128; ++i) a[i] = own[i]; }
    int main() { int held;
      for (auto kernel : {many<1>, many<2>, many<99>})
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&held, kernel, 256, 0), printf("%d ", held); })");
  EXPECT_EQ(outcome.out, "1 2 1 ") << outcome.err;
}

TEST(Estimate, AsynchronousCopiesShareOneWait) {
  const Timed times = estimates(R"(
    #include <cuda_pipeline.h>
    template <bool waits_each_time> __global__ void fetch(const float* a, float* b) { __shared__ float near[32][32];
      #pragma unroll
      for (int i = 0; i < 32; ++i) { __pipeline_memcpy_async(&near[i][threadIdx.x], &a[i * 1024 + threadIdx.x], 4);
        if (waits_each_time) __pipeline_commit(), __pipeline_wait_prior(0); }
      __pipeline_commit(), __pipeline_wait_prior(0); b[threadIdx.x] = near[31][threadIdx.x]; })",
                                {"fetch<false><<<1, 32>>>(a, b)", "fetch<true><<<1, 32>>>(a, b)"});
  EXPECT_GT(times[1], times[0] + 3);  // 31 more waits for the L2 cache
}

TEST(Estimate, AChainOfLoadsWaitsForTheCacheThatHoldsIt) {
  const Timed times =
      estimates(R"(
    __global__ void chase(const int* next, int mask, int* end) { int at = 0;
      for (int step = 0; step < 20000; ++step) at = (at + 32 + next[at]) & mask;
      *end = at; })",
                {"chase<<<1, 1>>>((int*)a, 1023, (int*)b)", "chase<<<1, 1>>>((int*)a, n - 1, (int*)b)"});
  constexpr double cycles_per_step = 1980.0 / 20000;
  EXPECT_NEAR(times[0] * cycles_per_step, 50, 15);
  EXPECT_NEAR(times[1] * cycles_per_step, 295, 30);
}

TEST(Estimate, LoadsThatDoNotNeedEachOtherShareAWait) {
  const auto kernel = [](const std::string& name, const std::string& qualifier) {
    return "__global__ void " + name + "(const float* " + qualifier + " a, float* " + qualifier +
           " b, int n) { for (int i = threadIdx.x; i < n; i += 32) b[i] = a[i]; }";
  };
  const Timed times = estimates(kernel("plain", "") + kernel("apart", "__restrict__"),
                                {"plain<<<1, 32>>>(a, b, n / 8)", "apart<<<1, 32>>>(a, b, n / 8)"});
  EXPECT_GT(times[0], 3 * times[1]);
}

TEST(Estimate, BankConflictsCostTheirTurnsAtTheirLine) {
  const Timed times = estimates(R"(
    template <int stride> __global__ void banks(float* out) { __shared__ float s[2048]; float sum = 0;
      for (int i = threadIdx.x; i < 2048; i += 256) s[i] = i;
      __syncthreads();
      for (int k = 0; k < 300; ++k) sum += s[(threadIdx.x * stride + k) % 2048];
      out[blockIdx.x * 256 + threadIdx.x] = sum; })",
                                {"banks<1><<<528, 256>>>(b)", "banks<32><<<528, 256>>>(b)"}, {"--lines"});
  EXPECT_GT(times[1], 10 * times[0]);
  EXPECT_THAT(times.report, HasSubstr("conflicts make shared memory take 31."));
  EXPECT_THAT(times.report, ::testing::ContainsRegex("(9.|100)% at test.cu:5"));
}

TEST(Estimate, AtomicsOnOneFloatTakeTurns) {
  const Timed times = estimates(R"(
    __global__ void add(float* sums, int mask) { atomicAdd(&sums[(blockIdx.x * 256 + threadIdx.x) & mask], 1.0f); })",
                                {"add<<<1024, 256>>>(b, n - 1)", "add<<<1024, 256>>>(b, 0)"});
  EXPECT_GT(times[1], 30 * times[0]);
  EXPECT_THAT(times.report, HasSubstr("atomics on global memory want the same few places"));
}

TEST(Estimate, DivergenceDoublesAndDivisionCostMore) {
  const Timed times =
      estimates(R"(
    template <class T, int how> __global__ void work(float* out, int shift, T y) { T x = threadIdx.x;
      if (threadIdx.x >> shift & 1) for (int k = 0; k < 2000; ++k) x = how ? x / y + y : x * y + y;
      else for (int k = 0; k < 2000; ++k) x = how ? x / y - y : x * y - y;
      out[blockIdx.x * 256 + threadIdx.x] = x; })",
                {"work<float, 0><<<1056, 256>>>(b, 5, 0.5f)", "work<float, 0><<<1056, 256>>>(b, 0, 0.5f)",
                 "work<double, 0><<<1056, 256>>>(b, 5, 0.5)", "work<float, 1><<<1056, 256>>>(b, 5, 3)"});
  EXPECT_NEAR(times[1] / times[0], 1.8, 0.25);
  EXPECT_NEAR(times[2] / times[0], 1.7, 0.3);
  EXPECT_GT(times[3] / times[0], 8);
}

TEST(Estimate, FastMathsCostsLess) {
  const std::string kernel = R"(__global__ void waves(float* out) { float x = threadIdx.x;
    for (int k = 0; k < 100; ++k) x = sinf(x) + 1;
    out[blockIdx.x * 256 + threadIdx.x] = x; })";
  const std::vector<std::string> launch{"waves<<<1056, 256>>>(b)"};
  EXPECT_GT(estimates(kernel, launch)[0], 2 * estimates(kernel, launch, {"--use_fast_math"})[0]);
}

TEST(Estimate, ALocalArrayLeavesTheRegistersIfItsIndexIsNotKnown) {
  const Timed times = estimates(R"(
    template <bool is_known> __global__ void count(float* out, int step) { float own[16] = {};
      for (int round = 0; round < 20; ++round)
        for (int k = 0; k < 16; ++k) own[is_known ? k : (k * step + threadIdx.x) % 16] += round;
      float sum = 0; for (int k = 0; k < 16; ++k) sum += own[k] * k;
      out[blockIdx.x * 256 + threadIdx.x] = sum; })",
                                {"count<true><<<528, 256>>>(b, 3)", "count<false><<<528, 256>>>(b, 3)"});
  EXPECT_GT(times[1], 5 * times[0]);
  EXPECT_THAT(times.report, HasSubstr("local arrays do not stay in registers"));
}

TEST(Estimate, ALoopOverlapsItsLoadsOnlyIfItsRoundsCanBeCounted) {
  const Timed times = estimates(R"(
    template <class Step> __global__ void sum(const float* in, float* out, int n, Step step) { float total = 0;
      for (int i = threadIdx.x; i < n; i += step) total += in[i];
      out[threadIdx.x] = total; })",
                                {"sum<<<1, 128>>>(a, b, 1 << 18, 128)", "sum<<<1, 128>>>(a, b, 1 << 18, 128U)"});
  EXPECT_GT(times[1], 2.5 * times[0]);
}

TEST(Estimate, ASortingNetworkStaysInRegistersAndAnInsertionSortDoesNot) {
  const Timed times = estimates(R"(
    template <bool inserts> __global__ void median(const float* in, float* out) {
      float v[9]; int i = blockIdx.x * 256 + threadIdx.x;
      int count = 0;
      for (int y = 0; y < 3; ++y) for (int x = 0; x < 3; ++x) v[count++] = in[i + 64 * y + x] - 3 * y - x;
      for (int p = 1; p < 9; ++p) {
        if (inserts) { float x = v[p]; int q = p - 1; while (q >= 0 && v[q] > x) { v[q + 1] = v[q]; --q; } v[q + 1] = x; }
        else for (int q = 0; q < 9 - p; ++q) if (v[q] > v[q + 1]) { float x = v[q]; v[q] = v[q + 1]; v[q + 1] = x; }
      }
      out[i] = v[4]; })",
                                {"median<false><<<1024, 256>>>(a, b)", "median<true><<<1024, 256>>>(a, b)"});
  EXPECT_GT(times[1], 2 * times[0]);
}

TEST(Estimate, ALoopWhoseResultIsNotUsedTakesNoTime) {
  const Timed times = estimates(R"(
    template <bool is_used> __global__ void grow(float* out, int rounds) { float x = threadIdx.x;
      for (int k = 0; k < rounds; ++k) x = 0.5f * x + 1;
      out[threadIdx.x] = is_used ? x : 0; })",
                                {"grow<false><<<1, 32>>>(b, 30000)", "grow<true><<<1, 32>>>(b, 30000)"});
  EXPECT_GT(times[1], 5 * times[0]);
}

TEST(Estimate, SkippingToASequenceOfRandomNumbersIsSlow) {
  const Timed times = estimates(R"(#include <curand_kernel.h>
    template <bool skips> __global__ void draw(float* out) { curandState state; int i = threadIdx.x;
      curand_init(skips ? 1 : i, skips ? i : 0, 0, &state);
      out[i] = curand_uniform(&state); })",
                                {"draw<false><<<1, 256>>>(b)", "draw<true><<<1, 256>>>(b)"});
  EXPECT_GT(times[1], 10 * times[0]);
}

TEST(Estimate, ALoopWithNoRoundsWaitsForNoLoad) {
  const Timed times = estimates(R"(
    __global__ void sum(const float* in, float* out, int n) { float total = 0;
      for (int row = 0; row < 2000; ++row) for (int i = 0; i < n; ++i) total += in[64 * row + i];
      out[threadIdx.x] = total; })",
                                {"sum<<<1, 32>>>(a, b, 0)"});
  EXPECT_THAT(times.report, ::testing::Not(HasSubstr("for its loads")));
}

TEST(Estimate, TinyBlocksAreNamed) {
  const Timed times = estimates(R"(
    __global__ void walk(const float* in, float* out) { int at = blockIdx.x;
      for (int k = 0; k < 200; ++k) at += 32 + in[at];
      out[blockIdx.x] = at; })",
                                {"walk<<<256, 1>>>(a, b)"});
  EXPECT_THAT(times.report, HasSubstr("uses only 1 of a warp's 32 lanes"));
}

TEST(Estimate, EachPartOfManagedMemoryComesOnce) {
  const Timed times =
      estimates(R"(
    __global__ void touch(float* part) { part[blockIdx.x * 256 + threadIdx.x] += 1; }
    float* fresh() { float* whole; cudaMallocManaged(&whole, 8 << 20); for (int i = 0; i < 2 << 20; ++i) whole[i] = 0; return whole; })",
                {"{ float* p = fresh(); touch<<<4096, 256>>>(p); touch<<<4096, 256>>>(p); }",
                 "{ float* p = fresh(); touch<<<4096, 256>>>(p); touch<<<4096, 256>>>(p + (1 << 20)); }"});
  EXPECT_GT(times[1], 1.5 * times[0]);
}

TEST(Estimate, OneLongBlockHoldsUpTheRest) {
  const Timed times = estimates(R"(
    __global__ void uneven(float* out) { float x = threadIdx.x;
      for (int k = 0; k < (blockIdx.x == 900 ? 50000 : 50); ++k) x = x * x + 1;
      out[blockIdx.x * 32 + threadIdx.x] = x; })",
                                {"uneven<<<2000, 32>>>(b)"});
  EXPECT_GT(times[0], 50000 * 4 / 1980.0);
  EXPECT_THAT(times.report, HasSubstr("its longest block takes"));
}

TEST(Estimate, IsTheSameInEveryRunOnAnyCoresAndForALaunchThatIsNotRunAgain) {
  const TemporaryFolder folder;
  const std::string file = folder.write("test.cu", R"(
    __global__ void gather(const int* in, int* out) { const unsigned i = blockIdx.x * 64 + threadIdx.x; int sum = 0;
      for (unsigned k = 0; k < 100 + blockIdx.x % 50; ++k) sum += in[(i * 77 + k * 40503) % (1 << 20)];
      out[i] = sum; }
    int main() { int *in, *out; float ms; cudaEvent_t start, stop; cudaEventCreate(&start); cudaEventCreate(&stop);
      cudaMallocManaged(&in, 4 << 20); cudaMalloc(&out, 1 << 20); cudaMemset(in, 0, 4 << 20);
      for (int run = 0; run < 5; ++run) { cudaEventRecord(start); gather<<<1000, 64>>>(in, out); cudaEventRecord(stop);
        cudaEventSynchronize(stop); cudaEventElapsedTime(&ms, start, stop); printf("%.6g\n", ms); } })");
  const Outcome one = run({file}, {"env", "GPULAB_SIM_CORES=1"});
  EXPECT_EQ(one.out, run({file}).out);
  std::istringstream numbers(one.out);
  const std::vector<double> times{std::istream_iterator<double>(numbers), {}};
  ASSERT_EQ(times.size(), 5U);
  EXPECT_EQ(times[1], times[4]);
}

TEST(Estimate, SaysWhenOneThreadOfEachBlockDoesItsWork) {
  const Timed times = estimates(R"(
    __global__ void alone(const float* a, float* b) { if (threadIdx.x != 0) return;
      for (int i = 0; i < 256; ++i) b[blockIdx.x * 256 + i] = a[blockIdx.x * 256 + i]; })",
                                {"alone<<<256, 256>>>(a, b)"});
  EXPECT_THAT(times.report,
              AllOf(HasSubstr("one thread does the work of its whole block"), Not(HasSubstr("far more"))));
}

TEST(Timeline, StreamsOverlapOnlyWhatUsesDifferentEngines) {
  const std::string kernel = R"(
    __global__ void work(float* p) { float x = threadIdx.x; for (int k = 0; k < 150000; ++k) x = x * x + 1; p[threadIdx.x] = x; }
    float* pinned() { float* p; cudaMallocHost(&p, 16 << 20); memset(p, 0, 16 << 20); return p; }
    cudaStream_t stream() { cudaStream_t s; cudaStreamCreate(&s); return s; }
    float* host = pinned(); cudaStream_t s = stream(), t = stream();
    void copy(float* to, cudaStream_t in) { cudaMemcpyAsync(to, host, 16 << 20, cudaMemcpyHostToDevice, in); })";
  const Timed times =
      estimates(kernel, {"copy(a, s)", "work<<<1, 32, 0, s>>>(b)", "copy(a, s); work<<<1, 32, 0, s>>>(b)",
                         "copy(a, s); work<<<1, 32, 0, t>>>(b)", "copy(a, s); copy(b, t)",
                         "work<<<1, 32, 0, s>>>(a); work<<<1, 32, 0, t>>>(b)"});
  EXPECT_NEAR(times[2], times[0] + times[1], 10);
  EXPECT_NEAR(times[3], std::max(times[0], times[1]), 10);
  EXPECT_NEAR(times[4], 2 * times[0], 10);
  EXPECT_NEAR(times[5], times[1], 10);
}

TEST(Timeline, PageableCopiesWaitsAndLaunchesEachCostTime) {
  const Timed times =
      estimates(R"(
    __global__ void nothing() {}
    float* pinned() { float* p; cudaMallocHost(&p, 16 << 20); return p; }
    float *host = pinned(), *pageable = (float*)calloc(16 << 20, 1);
    cudaGraphExec_t graph() { cudaStream_t s; cudaGraph_t g; cudaGraphExec_t made; cudaStreamCreate(&s);
      cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal); for (int i = 0; i < 100; ++i) nothing<<<1, 1, 0, s>>>();
      cudaStreamEndCapture(s, &g); cudaGraphInstantiate(&made, g, 0); return made; })",
                {"cudaMemcpy(host, a, 4 * n, cudaMemcpyDefault)", "cudaMemcpy(pageable, a, 4 * n, cudaMemcpyDefault)",
                 "cudaGraphLaunch(graph(), 0)", "for (int i = 0; i < 100; ++i) nothing<<<1, 1>>>()",
                 "for (int i = 0; i < 100; ++i) { nothing<<<1, 1>>>(); cudaDeviceSynchronize(); }"});
  EXPECT_GT(times[1], 2 * times[0]);
  EXPECT_GT(times[3], 2 * times[2]);
  EXPECT_GT(times[4], 2 * times[3]);
}

TEST(Timeline, ManagedMemoryMovesWhenTheOtherSideTouchesIt) {
  const Timed times = estimates(R"(
    __global__ void bump(float* p) { p[blockIdx.x * 256 + threadIdx.x] += 1; }
    float* managed() { float* p; cudaMallocManaged(&p, 4 << 20); memset(p, 0, 4 << 20); return p; }
    float* m = managed();
    void on_host() { cudaDeviceSynchronize(); for (int i = 0; i < 1 << 20; ++i) m[i] += 1; })",
                                {"bump<<<4096, 256>>>(m)", "on_host(); bump<<<4096, 256>>>(m)",
                                 "on_host(); cudaMemPrefetchAsync(m, 4 << 20, 0); bump<<<4096, 256>>>(m)"});
  EXPECT_GT(times[1], 20 * times[0]);
  EXPECT_LT(times[2], 0.7 * times[1]);
  EXPECT_THAT(times.report, HasSubstr("waits for managed memory"));
}

TEST(Timeline, EventsRoundTheHostsOwnWorkGiveTheHostsTime) {
  const Timed times = estimates("#include <unistd.h>\n", {"usleep(20000)"});
  EXPECT_GE(times[0], 20000);
  EXPECT_THAT(times.report, HasSubstr("[host-time]"));
}

}  // namespace
}  // namespace gpulab::testing
