// The CPU's trees, at sizes that the shapes of ladder_test.cpp do not reach.
#include "testing/program.hpp"

namespace gpulab::testing {
namespace {

TEST(CpuTree, GivesTheEstimateThatSortingDoes) {
#ifndef _OPENMP
  GTEST_SKIP() << "this build has no OpenMP";
#endif
  const Arguments shapes[] = {
      {"--size", "1100", "--dims", "2", "--theiler", "3"},                      // whole boxes inside a radius
      {"--size", "300", "-k", "140"},                                           // a list that is not kept in order
      {"--size", "300", "-k", "140", "--algorithm", "2", "--dims", "2"},        // and its rows
      {"--size", "20", "--dims", "40", "--surrogates", "90", "--theiler", "1"}  // two batches, the last one short
  };
  for (const Arguments& shape : shapes) {
    const Json runs = run(shape + Arguments{"--variant", "cpu/sorted,cpu/tree,cpu/auto", "--threads", "2",
                                            "--no-timing", "--json", "-"})
                          .runs();
    ASSERT_EQ(runs.size(), 3);
    for (const Json& step : runs) {
      ASSERT_EQ(step["status"], "ok") << step["variant"] << ": " << step.value("reason", "");
      EXPECT_EQ(step["result"]["mi_nats"], runs[0]["result"]["mi_nats"]) << step["variant"];
    }
    EXPECT_EQ(runs[2]["result"]["picked"], "tree");
  }
}

}  // namespace
}  // namespace gpulab::testing
