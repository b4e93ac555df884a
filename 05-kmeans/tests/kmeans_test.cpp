// The check, the start, the task graph and the program's own flags.
#include <algorithm>
#include <cmath>
#include <fstream>
#include <functional>
#include <set>
#include <sstream>

#include "checking/rounding.hpp"
#include "expert/cell_tree.hpp"
#include "expert/task_graph.hpp"
#include "fixed_point.hpp"
#include "harness/random.hpp"
#include "harness/workspace.hpp"
#include "problem.hpp"
#include "testing/program.hpp"

namespace gpulab::testing {
namespace {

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

// A run on a line whose third point lies midway between the first two. The reference gives it to the lower centroid.
// This run gives it to the other, as rounding might. `spoil` may then change the centroids that a run ends with.
class AnotherPath : public ::testing::Test {
 protected:
  using Spoil = std::function<void(std::uint32_t iterations, bool is_from_start, float& centroid)>;

  void run_and_check(const Spoil& spoil) {
    const auto run_again = [&] {
      problem.answer = {{0, 1, 1, 0, 1}, {-0.5F, 26.0F / 3}, {problem.settings.stopping.limit}};
      spoil(problem.settings.stopping.limit, problem.start[0] == 0, problem.answer.centroids[1]);
      problem.check();
    };
    run_again();
    problem.check_steps(run_again);
  }
  std::string verdict_on(const Spoil& spoil) {
    return message_of<WrongAnswer>([&] { run_and_check(spoil); });
  }

  kmeans::Problem problem{{5, 1, 2}, {{4, true}, kmeans::Init::first}, {0, 10, 5, -1, 11}};
};

TEST_F(AnotherPath, PassesIfEveryIterationMovesToTheMeans) {
  run_and_check([](std::uint32_t, bool, float&) {});
  EXPECT_THAT(problem.caveats(), ::testing::ElementsAre(HasSubstr("in every iteration")));
  EXPECT_THAT(problem.answer.iterations, ::testing::ElementsAre(4));
}

TEST_F(AnotherPath, FailsAtTheIterationThatMissesAMean) {
  EXPECT_THAT(verdict_on([](std::uint32_t, bool, float& centroid) { centroid -= 0.01F; }),
              HasSubstr("in iteration 1, a centroid did not move to its mean: centroids[1][0]"));
  EXPECT_THAT(
      verdict_on([](std::uint32_t, bool is_from_start, float& centroid) { centroid -= is_from_start ? 0 : 0.01F; }),
      HasSubstr("in iteration 2,"));
  // As running sums would that drift: single iterations are right, and a long run is not.
  EXPECT_THAT(
      verdict_on([](std::uint32_t iterations, bool, float& centroid) { centroid -= iterations > 2 ? 0.01F : 0; }),
      HasSubstr("in iteration 4,"));
  EXPECT_EQ(problem.settings.stopping.limit, 4);
  EXPECT_THAT(problem.start, ::testing::ElementsAre(0, 10));
}

TEST_F(AnotherPath, DoesNotBlameRunsThatDifferFromEachOther) {
  float drift = 0;
  run_and_check(
      [&](std::uint32_t iterations, bool, float& centroid) { centroid += iterations > 1 ? drift += 0.001F : 0; });
  EXPECT_THAT(problem.caveats(), ::testing::ElementsAre(HasSubstr("its runs differ from each other")));
}

TEST(Check, HugeValueExcusesNoErrorInASmallCluster) {
  kmeans::Problem problem = on_a_line({1e15F, 1, 2});
  EXPECT_THAT(verdict(problem, {{0, 1, 1}, {1e15F, 0}, {2}}), HasSubstr("centroids[1][0] is 0, expected 1.5"));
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

// The end of a run on a line, whose values were rounded to multiples of `step`.
struct RoundedRun {
  void require_harmless() {
    const kmeans::Shape shape{static_cast<std::uint32_t>(points.size()), 1,
                              static_cast<std::uint32_t>(centroids.size())};
    const float scales[] = {1 / step};
    const auto read_labels = [&](std::size_t first, std::span<std::uint32_t> some) {
      ASSERT_LE(first + some.size(), labels.size());
      std::copy_n(&labels[first], some.size(), some.begin());
      labels_read += some.size();
    };
    const auto measure_losses = [&](std::span<float> losses) {
      for (const float point : points) losses[0] = std::max(losses[0], std::abs(std::remainder(point, step)));
    };
    kmeans::require_harmless_rounding(shape, points, {scales, centroids, read_labels, measure_losses});
  }
  std::string reason() {
    return message_of<Skip>([&] { require_harmless(); });
  }

  float step;
  std::vector<float> points;
  std::vector<std::uint32_t> labels;
  std::vector<float> centroids;
  std::size_t labels_read = 0;
};

TEST(FixedPoint, DeclinesWhereRoundingWouldShow) {
  EXPECT_THAT((RoundedRun{2, {1e18F, 1.1F, 2.1F}, {0, 1, 1}, {1e18F, 2}}.reason()),
              HasSubstr("a cluster of width 0.5"));
  // Each cluster is one point, but the two are near each other.
  EXPECT_THAT((RoundedRun{1, {1e18F, 1.25F, 2.25F}, {0, 1, 2}, {1e18F, 1, 2}}.reason()), HasSubstr("of width 1;"));
  // Two clusters have been rounded into one.
  EXPECT_THAT((RoundedRun{1, {1e18F, 1, 1.25F}, {0, 1, 1}, {1e18F, 1, 1}}.reason()), HasSubstr("of width 0.125"));
}

TEST(FixedPoint, AcceptsWhereRoundingIsHarmless) {
  EXPECT_NO_THROW((RoundedRun{1, {1e18F, 1, 2}, {0, 1, 1}, {1e18F, 1.5F}}.require_harmless()));  // nothing is rounded
  EXPECT_NO_THROW((RoundedRun{0x1p-59F, {1, 6e-27F, 6e-27F}, {0, 1, 1}, {1, 0}}.require_harmless()));
}

TEST(FixedPoint, ReadsOnlyTheLabelsThatItNeeds) {
  constexpr std::size_t n = 100'000;
  RoundedRun run{0x1p-30F, std::vector<float>(n), std::vector<std::uint32_t>(n), {1}};
  for (std::size_t i = 0; i < n; ++i) run.points[i] = i % 2 == 0 ? 0 : 2;
  run.require_harmless();
  EXPECT_EQ(run.labels_read, 0);

  for (float& point : run.points) point -= 1;
  run.centroids = {0};
  run.require_harmless();
  EXPECT_THAT(run.labels_read, AllOf(::testing::Gt(0), ::testing::Lt(n / 10)));

  // An empty cluster can never prove itself wide. But whole numbers lose nothing.
  run.labels_read = 0;
  run.centroids = {0, 0};
  run.require_harmless();
  EXPECT_LT(run.labels_read, n / 10);

  // A narrow cluster is found wherever its points are.
  run.points[n - 2] = 1e-9F;
  run.points[n - 1] = 3e-9F;
  run.labels[n - 2] = run.labels[n - 1] = 1;
  run.centroids = {0, 2e-9F};
  EXPECT_THAT(run.reason(), HasSubstr("of width 1e-09"));
}

TEST(FixedPoint, MeanKeepsItsFractionOnBothSidesOfZero) {
  EXPECT_EQ(kmeans::mean_of(7, 4, 1), 1.75F);
  EXPECT_EQ(kmeans::mean_of(-7, 4, 2), -0.875F);
  EXPECT_EQ(kmeans::mean_of(std::int64_t{3} << 60, 1U << 30, 0x1p31F), 1.5F);
}

TEST(TaskGraph, IndependentTasksAreBranchesThatJoin) {
  const kmeans::TaskGraph graph({300, false});
  EXPECT_NE(graph.h2d.branch_of("copy_points"), graph.h2d.branch_of("copy_start"));
  EXPECT_NE(graph.update_means.branch_of("zero_sums"), graph.update_means.branch_of("zero_counts"));
  EXPECT_THAT(graph.update_means.last_tasks(), ::testing::ElementsAre("new_centroid"));
  EXPECT_THAT(graph.d2h.last_tasks(), ::testing::ElementsAre("copy_labels", "copy_centroids"));
}

TEST(TaskGraph, KnownEndWastesLessThanAnIterationABatch) {
  for (const std::uint32_t limit : {1U, 20U, 31U, 32U, 1000U, 0x7FFFFFFFU}) {
    const std::size_t batch = kmeans::batch_size({limit, true});
    const std::size_t batches = divide_up(limit + 1, batch);
    EXPECT_LT(batches * batch - (limit + 1), batches) << limit;
  }
}

TEST(Program, DumpsTheGraphWithNoGpu) {
  const Outcome outcome =
      run({"--size", "10", "--iterations", "20", "--backend", "cpu", "--no-timing", "--dump-graph", "-"});
  EXPECT_THAT(outcome.out, AllOf(::testing::StartsWith("digraph"), ::testing::EndsWith("}\n"), HasSubstr("21 times")));
  for (const char* part : {"cluster_h2d", "cluster_update_means", "cluster_d2h", "zero_sums -> cluster;",
                           "zero_counts -> cluster;", "cluster -> new_centroid;"}) {
    EXPECT_THAT(outcome.out, HasSubstr(part));
  }
  EXPECT_THAT(outcome.out,
              AllOf(Not(HasSubstr("zero_sums -> zero_counts")), Not(HasSubstr("copy_points -> copy_start"))));
}

TEST(Program, ReadmeShowsTheGraphThatRuns) {
  std::ostringstream dot;
  kmeans::write_dot(dot, kmeans::TaskGraph({300, false}));
  std::ostringstream picture;
  picture << std::ifstream(data_file("../../expert/task-graph.svg")).rdbuf();
  // Graphviz gives each edge a title.
  const auto count = [](const std::string& text, const std::string& part) {
    std::size_t found = 0;
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++found;
    return found;
  };
  EXPECT_EQ(count(picture.str(), "class=\"edge\""), count(dot.str(), " -> "));
  std::istringstream words(dot.str());
  for (std::string from, word; words >> word; from = word) {
    if (word != "->" || !(words >> word)) continue;
    EXPECT_THAT(picture.str(), HasSubstr("<title>" + from + "&#45;&gt;" + word.substr(0, word.find(';')) + "</title>"));
  }
}

TEST(Program, WritesTheCentroidsButNeverOverAnInputOrAnotherOutput) {
  const TemporaryFolder folder;
  const std::string input = folder.write("in.csv", "0,1\n8,8\n1,1\n");
  const Arguments small{"--input", input, "-k", "2", "--init", "first", "--backend", "cpu", "--no-timing"};
  EXPECT_EQ(run(small + Arguments{"--centroids", "-"}).out, "0.5,1\n8,8\n");
  EXPECT_THAT(refusal(small + Arguments{"--centroids", input}), HasSubstr("is an input"));
  EXPECT_THAT(refusal(small + Arguments{"--dump-graph", "-", "--json", "-"}), HasSubstr("two outputs"));
  EXPECT_THAT(refusal(small + Arguments{"--centroids", folder.path("absent/out.csv")}), HasSubstr("absent"));
  EXPECT_EQ(folder.read("in.csv"), "0,1\n8,8\n1,1\n");
}

TEST(Sample, StaysInTheRowsAndSeesEachKindWhereKindsTakeTurns) {
  for (const unsigned n : {8U, 255U, 2048U, 1U << 20, unsigned{INT32_MAX}}) {
    std::set<std::size_t> kinds;
    for (unsigned p = 0; p < kmeans::bundle_size; ++p) {
      ASSERT_LT(kmeans::sample_row(p, n), n);
      kinds.insert(kmeans::sample_row(p, n) % 8);
    }
    EXPECT_EQ(kinds.size(), 8) << n;
  }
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

Arguments from_first_rows(const TemporaryFolder& folder, const std::string& points, const char* k) {
  return {"--input", folder.write("points.csv", points), "-k", k, "--init", "first", "--backend", "cpu", "--no-timing"};
}

TEST(Program, ClustersTimesAndGivesCentroidsInTheirUnits) {
  const TemporaryFolder folder;
  const Arguments bursts = from_first_rows(
      folder, "time\n1700000000\n1700000040.1\n1700000001\n1700000041.1\n1700000002\n1700000042.1\n", "2");
  const Json result = run(bursts + Arguments{"--json", "-"}).runs().at(0).at("result");
  EXPECT_NEAR(result["inertia"], 4, 1e-4);
  EXPECT_EQ(result["cluster_sizes"], Json({3, 3}));
  EXPECT_EQ(run(bursts + Arguments{"--centroids", "-"}).out, "1700000001\n1700000041.1\n");
}

TEST(Program, RefusesClustersThatFloatsWouldBlur) {
  const TemporaryFolder folder;
  EXPECT_THAT(refusal(from_first_rows(folder, "1700000000.5\n1600000000.25\n1700000001\n1600000001\n", "2")),
              AllOf(HasSubstr("float32"), HasSubstr("0.40625")));
  EXPECT_THAT(refusal(from_first_rows(folder, "-5000\n1000000000.5\n5000\n1000000001\n3\n", "2")),
              HasSubstr("cluster 1"));
}

// From so far off, every centroid is equally near in float32, so the point may pull any of them away.
TEST(Program, OneHugePointMakesNoVariantWrong) {
  const TemporaryFolder folder;
  const Random random(1, 0);
  for (const char* outlier : {"1e15,1e15\n", "-3e12,7e11\n", "1e9,1e18\n"}) {
    std::string points;
    for (std::uint64_t i = 0; i < 180; ++i)
      points += std::to_string((i % 3 == 1 ? 8.0F : 0.0F) + random.normal(2 * i)) + ',' +
                std::to_string((i % 3 == 2 ? 8.0F : 0.0F) + random.normal(2 * i + 1)) + '\n';
    const Outcome outcome = run(from_first_rows(folder, points + outlier, "3") + Arguments{"--json", "-"});
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    EXPECT_THAT(outcome.runs().at(0).at("result").at("cluster_sizes").get<std::vector<int>>(), ::testing::Contains(1));
  }
}

TEST(Program, RecordHoldsTheUsersPointsOnlyIfAsked) {
  const TemporaryFolder folder;
  const Arguments input = from_first_rows(folder, "0,1\n8,8\n1,1\n", "2") + Arguments{"--json", "-"};
  EXPECT_FALSE(Json::parse(run(input).out).contains("picture"));
  EXPECT_EQ(Json::parse(run(input + Arguments{"--record-points"}).out)["picture"]["labels"].size(), 3);
}

TEST(Program, RefusesWhatHasNoAnswer) {
  EXPECT_THAT(refusal({"--input", data_file("equal-first-rows.csv"), "-k", "6"}),
              AllOf(HasSubstr("-k is 6"), HasSubstr("only 5")));
  EXPECT_THAT(refusal({"--input", data_file("not-a-number.csv"), "-k", "2"}), HasSubstr("line 3"));
}

}  // namespace
}  // namespace gpulab::testing
