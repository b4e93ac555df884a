// Fixtures for tests that need a back end. Where it cannot run, they are skipped with the reason.
#pragma once

#include "testing/program.hpp"

namespace gpulab::testing {

class BackendTest : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;

  // Runs every variant of this back end, untimed, and returns their results. Each must be right. Only those that
  // `may_skip` names (without a back end) may skip themselves, and in the simulator a library's or the tensor cores'.
  static std::vector<Json> solve(const Arguments& arguments, const Arguments& may_skip = {});
  // The same, and each result must hold these values. A fraction may differ in its seventh digit.
  static void expect_result(const Arguments& arguments, const Json& expected, const Arguments& may_skip = {});
};

// PoCL runs a work-group's items one after another, which hides races. Oclgrind watches every access.
class OclgrindTest : public ::testing::Test {
 protected:
  void SetUp() override;

  struct Findings {
    Outcome outcome;
    std::string log;
  };
  static Findings watch(const Arguments& arguments);
  // Every OpenCL variant must run, be right, and leave the log empty.
  static void expect_clean(const Arguments& arguments);
};

}  // namespace gpulab::testing

// Declares a fixture whose TEST_Ps run once on each of the back ends named.
#define GPULAB_TEST_ON(Fixture, ...)                      \
  class Fixture : public gpulab::testing::BackendTest {}; \
  INSTANTIATE_TEST_SUITE_P(, Fixture, ::testing::Values(__VA_ARGS__), [](const auto& backend) { return backend.param; })
