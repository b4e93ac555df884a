#include <algorithm>
#include <cmath>

#include "problem.hpp"
#include "testing/backends.hpp"

namespace gpulab::testing {
namespace {

GPULAB_TEST_ON(Ladder, "cpu", "cuda", "opencl", "sim");

TEST_P(Ladder, IsRightInAwkwardShapes) {
  expect_result({"--size", "1", "-k", "1"}, {{"inertia", 0.0}, {"iterations", 2}});
  expect_result({"--size", "31", "-k", "31"}, {{"inertia", 0.0}, {"cluster_sizes", std::vector(31, 1)}});
  solve({"--size", "257", "-k", "1", "--dims", "1"});
  solve({"--size", "4099", "-k", "13", "--dims", "33", "--block-size", "33,256"});
  solve({"--size", "4099", "--generate", "normal", "--init", "first"});
}

TEST_P(Ladder, TieGoesToTheLowestAndAnEmptyClusterStays) {
  const Arguments input{"--input", data_file("equal-first-rows.csv"), "--init", "first"};
  expect_result(input + Arguments{"-k", "2"}, {{"inertia", 0.0}, {"cluster_sizes", {2, 3}}, {"iterations", 3}});
  expect_result(input + Arguments{"-k", "3"}, {{"cluster_sizes", {2, 3, 0}}});
}

TEST_P(Ladder, IsRightFarFromTheOrigin) {
  expect_result({"--input", data_file("far-from-origin.csv"), "-k", "2", "--init", "first"},
                {{"inertia", 1.0}, {"cluster_sizes", {2, 2}}});
}

TEST_P(Ladder, RunsExactlyTheIterationsAskedFor) {
  const Arguments input{"--input", data_file("equal-first-rows.csv"), "-k", "2", "--init", "first"};
  // One iteration moves the first centroid to (6.6, 6.6). The labels are then given afresh.
  expect_result(input + Arguments{"--iterations", "1"},
                {{"inertia", 23.04}, {"iterations", 1}, {"cluster_sizes", {2, 3}}});
  expect_result(input + Arguments{"--iterations", "9"}, {{"iterations", 9}});
}

TEST_F(OclgrindTest, EveryVariantIsClean) { expect_clean({"--size", "263", "-k", "3", "--dims", "3"}); }

kmeans::Problem on_a_line(std::vector<float> points) {
  const kmeans::Shape shape{static_cast<std::uint32_t>(points.size()), 1, 2};
  return {shape, {{300, false}, kmeans::Init::first}, std::move(points)};
}

std::string verdict(kmeans::Problem& problem, kmeans::Clustering answer) {
  problem.answer = std::move(answer);
  return message_of<WrongAnswer>([&] { problem.check(); });
}

TEST(Check, WithNoCloseCallOnlyTheReferenceWillDo) {
  kmeans::Problem problem = on_a_line({0, 10, 2, 12});
  problem.answer = {{0, 1, 0, 1}, {1, 11}, {2}};
  EXPECT_NO_THROW(problem.check());
  EXPECT_THAT(verdict(problem, {{0, 1, 0, 0}, {1, 11}, {2}}), HasSubstr("labels[3] is 0, expected 1"));
  EXPECT_THAT(verdict(problem, {{0, 1, 0, 99}, {1, 11}, {2}}), HasSubstr("labels[3] is 99"));
  EXPECT_THAT(verdict(problem, {{0, 1, 0, 1}, {1, 10}, {2}}), HasSubstr("centroids[1][0] is 10, expected 11"));
  EXPECT_THAT(verdict(problem, {{0, 1, 0, 1}, {1, 11}, {3}}), HasSubstr("iteration count is 3, expected 2"));
}

TEST(Check, AfterACloseCallAnotherPathPassesOnlyIfItHasTheProperties) {
  kmeans::Problem problem = on_a_line({0, 10, 5.0000005F});
  problem.answer = {{0, 1, 0}, {2.5, 10}, {2}};
  EXPECT_NO_THROW(problem.check());
  EXPECT_THAT(problem.caveats(), ::testing::ElementsAre(HasSubstr("close call")));
  EXPECT_THAT(verdict(problem, {{0, 1, 0}, {2, 10}, {2}}), HasSubstr("not the mean"));
  EXPECT_THAT(verdict(problem, {{0, 1, 0}, {2.5, std::nanf("")}, {2}}), HasSubstr("is nan"));
  EXPECT_THAT(verdict(problem, {{0, 0, 0}, {5, 99}, {2}}), HasSubstr("inertia"));
}

TEST(Check, TrapCatchesCentroidsThatNeverMoveWhateverTheShape) {
  for (const kmeans::Shape shape : {kmeans::Shape{9, 1, 9}, {300, 2, 300}, {64, 32, 64}, {256, 64, 256}, {9, 784, 9}}) {
    const kmeans::Problem problem(shape, {{10, true}, kmeans::Init::first},
                                  std::vector<float>(std::size_t{shape.n} * shape.dims));
    const auto traps = problem.traps();
    ASSERT_EQ(traps.size(), 1) << shape.dims << " dimensions";
    auto& trap = static_cast<kmeans::Problem&>(*traps[0]);
    EXPECT_THAT(verdict(trap, {trap.answer.labels, trap.start, {3}}), HasSubstr("centroids["));
  }
}

TEST(Start, PlusPlusIsSeededAndNeverDrawsATwinWhileOthersRemain) {
  const std::vector<float> points{7, 7, 7, 7, 7, 7, 1, 3};
  std::vector<float> firsts;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const std::vector<float> start = kmeans::choose_start(kmeans::Init::plus_plus, {8, 1, 3}, points, seed);
    EXPECT_THAT(start, ::testing::UnorderedElementsAre(1, 3, 7));
    EXPECT_EQ(start, kmeans::choose_start(kmeans::Init::plus_plus, {8, 1, 3}, points, seed));
    firsts.push_back(start[0]);
  }
  EXPECT_THAT(firsts, ::testing::IsSupersetOf({1, 3, 7}));
}

TEST(Program, WarnsOnlyIfItStopsUnconverged) {
  const Arguments small{"--size", "500", "--generate", "normal", "--backend", "cpu", "--no-timing"};
  EXPECT_THAT(run(small + Arguments{"--max-iterations", "2"}).out, HasSubstr("warning"));
  EXPECT_THAT(run(small).out, Not(HasSubstr("warning")));
}

TEST(Program, WritesTheLabels) {
  const Outcome outcome = run({"--input", data_file("far-from-origin.csv"), "-k", "2", "--init", "first", "--backend",
                               "cpu", "--no-timing", "--output", "-"});
  EXPECT_EQ(outcome.out, "0\n1\n0\n1\n");
}

TEST(Program, RefusesWhatHasNoAnswer) {
  EXPECT_THAT(refusal({"--input", data_file("equal-first-rows.csv"), "-k", "6"}),
              AllOf(HasSubstr("-k is 6"), HasSubstr("only 5")));
  EXPECT_THAT(refusal({"--input", data_file("not-a-number.csv"), "-k", "2"}), HasSubstr("line 3"));
}

}  // namespace
}  // namespace gpulab::testing
