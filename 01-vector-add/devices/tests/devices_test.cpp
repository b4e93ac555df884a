#include "testing/backends.hpp"

namespace gpulab::testing {
namespace {

GPULAB_TEST_ON(Report, "cuda", "opencl");

TEST_P(Report, ListsTheDeviceWithItsMeasuredLimits) {
  const std::string report = run({}).out;
  const std::size_t start = report.find(GetParam() == "cuda" ? "CUDA device 0" : "OpenCL device 0");
  ASSERT_NE(start, std::string::npos) << report;
  EXPECT_THAT(report.substr(start, report.find("\n\n", start) - start),
              AllOf(HasSubstr("memory"), HasSubstr("GB/s"), HasSubstr("GFLOP/s")));
}

TEST(Doctor, ExplainsEachBackEndThatDoesNotWork) {
  const TemporaryFolder no_drivers;
  const Outcome outcome =
      run({}, {"env", "-u", "OCL_ICD_FILENAMES", "CUDA_VISIBLE_DEVICES=", "OCL_ICD_VENDORS=" + no_drivers.path()});
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("CPU: "), HasSubstr("CUDA does not work: ")));
#if defined(GPULAB_HAS_OPENCL) && defined(__linux__)
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("OpenCL does not work: no ICD file"), HasSubstr("pocl-opencl-icd")));
#endif
}

}  // namespace
}  // namespace gpulab::testing
