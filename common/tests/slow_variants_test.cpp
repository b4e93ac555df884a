// cpu/slow sleeps 50 microseconds an element. A sleep is never shorter than that, so no machine changes the verdicts.
#include "driver/runner.hpp"
#include "testing/program.hpp"

#include "problem.hpp"

namespace gpulab::testing {
namespace {

// As with no --variant, on a ladder of these alone.
Record climb(const std::vector<std::string>& names, std::size_t size) {
  Flags options;
  options.variants = names;
  std::vector<Selection> selections = select_variants(options);
  options.variants.clear();
  options.no_timing = true;
  planted::Problem problem(std::vector(size, 1.0F));
  Record record;
  Runner(problem, options, selections, record).run_all();
  return record;
}

TEST(SlowVariant, IsSkippedWithTheReason) {
  const Record record = climb({"cpu/right", "cpu/slow"}, 1'000'000);
  EXPECT_EQ(record.runs[0].status, Status::ok);
  EXPECT_EQ(record.runs[1].status, Status::skipped);
  EXPECT_THAT(record.runs[1].reason, HasSubstr("s a run; --variant runs it anyway"));
}

// The one copy that there is room for takes 0.2 s, and has a twelfth of the elements.
TEST(SlowVariant, IsNotOneThatOnlyTakesLongToStart) {
  EXPECT_EQ(climb({"cpu/right", "cpu/slow-to-start"}, 24'000).runs[1].status, Status::ok);
}

TEST(SlowVariant, RunsIfItIsItsBackEndsFastest) { EXPECT_EQ(climb({"cpu/slow"}, 45'000).runs[0].status, Status::ok); }

}  // namespace
}  // namespace gpulab::testing
