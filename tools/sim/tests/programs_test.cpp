// The programs in data/. Each of mistakes/ marks the lines of its finding, and is its own mended twin with -DMENDED.
// h100/ holds what the twins and the programs of features/ print on an H100; record-outputs writes it.
#include <filesystem>
#include <fstream>

#include "simulate.hpp"

namespace gpulab::testing {
namespace {

std::vector<std::string> programs_in(const std::string& folder) {
  std::set<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(data_file(folder))) names.insert(entry.path().stem());
  return {names.begin(), names.end()};
}

void expect_as_on_h100(const std::string& folder, const std::string& name) {
  const Outcome outcome = run({data_file(folder + '/' + name + ".cu"), "-DMENDED"});
  expect_clean(outcome);
  std::ostringstream on_h100;
  on_h100 << std::ifstream(data_file("h100/" + name + ".txt")).rdbuf();
  EXPECT_NE(on_h100.str(), "");
  EXPECT_EQ(outcome.out, on_h100.str());
}

class Mistake : public ::testing::TestWithParam<std::string> {};
class Feature : public ::testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, Mistake, ::testing::ValuesIn(programs_in("mistakes")),
                         [](const auto& name) { return name.param; });
INSTANTIATE_TEST_SUITE_P(, Feature, ::testing::ValuesIn(programs_in("features")),
                         [](const auto& name) { return name.param; });

TEST_P(Mistake, IsFoundAtItsLinesAndNowhereElse) {
#ifdef __clang__
  if (GetParam() == "misaligned_float4")
    GTEST_SKIP() << "Clang does not check the alignment of a struct that is copied whole";
#endif
  const std::string file = data_file("mistakes/" + GetParam() + ".cu");
  const Outcome outcome = run({file, "--max-steps", "5000000"});
  EXPECT_EQ(outcome.exit_code, 1);

  const std::string mark = "// finding: ";
  std::set<std::string> marked;
  std::ifstream source(file);
  int number = 1;
  for (std::string line; std::getline(source, line); ++number) {
    if (line.find(mark) == std::string::npos) continue;
    marked.insert(std::to_string(number) + ' ' + line.substr(line.find(mark) + mark.size()));
    EXPECT_THAT(outcome.err, ::testing::ContainsRegex(GetParam() + "\\.cu:" + std::to_string(number) + "[^0-9]"));
  }
  EXPECT_THAT(reported(outcome), AllOf(Not(::testing::IsEmpty()), ::testing::IsSubsetOf(marked))) << outcome.err;
}

TEST_P(Mistake, MendedIsCleanAndPrintsWhatAnH100Prints) { expect_as_on_h100("mistakes", GetParam()); }

TEST_P(Feature, IsCleanAndPrintsWhatAnH100Prints) { expect_as_on_h100("features", GetParam()); }

}  // namespace
}  // namespace gpulab::testing
