// The check itself, and the command line. ladder_test.cpp tries the variants.
#include <cmath>

#include "problem.hpp"
#include "testing/program.hpp"

namespace gpulab::testing {
namespace {

// Points at 0, 1, 2 and 5 on a line, with the right answer for k = 2. Point 1 has a tie.
class Check : public ::testing::Test {
 protected:
  Check() {
    problem.neighbours = {1, 2, 0, 2, 1, 0, 2, 1};
    problem.distances = {1, 2, 1, 1, 1, 2, 3, 4};
  }
  std::string verdict() const {
    return message_of<WrongAnswer>([&] { problem.check(); });
  }

  knn::Problem problem{{.n = 4, .dims = 1, .k = 2}, {0, 1, 2, 5}, 1};
};

TEST_F(Check, TakesATieInEitherOrder) {
  EXPECT_NO_THROW(problem.check());
  std::swap(problem.neighbours[2], problem.neighbours[3]);
  EXPECT_NO_THROW(problem.check());
}

TEST_F(Check, CatchesAMissedPoint) {
  problem.neighbours[7] = 0;
  problem.distances[7] = 5;
  EXPECT_THAT(verdict(), HasSubstr("distances[3][1] is 5, expected 4"));
}

TEST_F(Check, CatchesARepeatedNeighbour) {
  problem.neighbours[3] = 0;
  EXPECT_THAT(verdict(), HasSubstr("point 0 twice"));
}

TEST_F(Check, CatchesTheQueryItself) {
  problem.neighbours[0] = 0;
  EXPECT_THAT(verdict(), HasSubstr("neighbours[0][0] is 0"));
}

TEST_F(Check, CatchesAnIndexThatIsNotAtItsDistance) {
  problem.neighbours[1] = 3;
  EXPECT_THAT(verdict(), HasSubstr("distances[0][1] is 2, expected 5"));
}

TEST_F(Check, CatchesNan) {
  problem.distances[4] = std::nanf("");
  EXPECT_THAT(verdict(), HasSubstr("distances[2][0] is nan"));
}

TEST_F(Check, CatchesAPointInTheWindowOrInAnotherChunk) {
  knn::Problem windowed({.n = 4, .dims = 1, .k = 1, .theiler = 1}, {0, 1, 2, 5}, 1);
  windowed.neighbours = {1, 3, 0, 1};
  windowed.distances = {1, 4, 2, 4};
  EXPECT_THAT(message_of<WrongAnswer>([&] { windowed.check(); }), HasSubstr("more than 1 from its own"));

  knn::Problem halves({.n = 4, .dims = 1, .k = 1, .chunks = 2}, {0, 1, 2, 5}, 1);
  halves.neighbours = {1, 0, 1, 2};
  halves.distances = {1, 1, 1, 3};
  EXPECT_THAT(message_of<WrongAnswer>([&] { halves.check(); }), HasSubstr("an index from 2 to 3"));
}

TEST_F(Check, CatchesAPointCountedOnTheRadius) {
  knn::Problem counting({.n = 4, .dims = 1}, {0, 1, 2, 5}, 1, {}, {2, 2, 2, 2});
  counting.counts = {1, 2, 1, 0};
  EXPECT_NO_THROW(counting.check());
  counting.counts[0] = 2;
  EXPECT_THAT(message_of<WrongAnswer>([&] { counting.check(); }), HasSubstr("counts[0] is 2, expected 1"));
}

TEST(Program, WritesACountForEachRadius) {
  const TemporaryFolder folder;
  const Outcome outcome =
      run({"--input", folder.write("line.csv", "0\n1\n3.5\n"), "--radii", folder.write("radii.csv", "1\n3\n3\n"),
           "--backend", "cpu", "--no-timing", "--output", "-"});
  EXPECT_EQ(outcome.out, "count\n0\n2\n1\n");
}

TEST(Radius, NeverHoldsTheNeighbourThatSetIt) {
  for (int whole = 1; whole < 10'000; ++whole) {
    const float score = static_cast<float>(whole) / 7;
    ASSERT_GE(score, knn::score_of(knn::Norm::euclidean, knn::distance_of(knn::Norm::euclidean, score)));
  }
}

Json answer_for(const std::string& points, const Arguments& flags) {
  const TemporaryFolder folder;
  const Outcome outcome = run(flags + Arguments{"--input", folder.write("points.csv", points), "--variant",
                                                "cpu/serial", "--no-timing", "--json", "-"});
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  return outcome.runs().at(0).at("result").front();
}

TEST(Program, KeepsTheDigitsOfTimesAndMapCoordinates) {
  const std::string times =
      "time\n1700000000.00\n1700000070.25\n1700000070.50\n1700000070.75\n1700000073.00\n1700000073.50\n1700000140."
      "00\n1700000141.00\n";
  EXPECT_EQ(answer_for(times, {"-k", "1"}), 74.0);
  EXPECT_NEAR(answer_for("48.858370,2.294481\n48.858373,2.294485\n", {"-k", "1"}), 1e-5, 1e-11);
  if (std::numeric_limits<Exact>::digits > 60) {
    EXPECT_EQ(answer_for("1700000000000000001\n1700000000000000004\n1700000000000000009\n", {"-k", "1"}), 11.0);
  }

  const TemporaryFolder folder;
  const Arguments queries{"-k", "1", "--queries", folder.write("queries.csv", "time\n1700000074\n1700000001.25\n")};
  EXPECT_EQ(answer_for(times, queries), 1.75);
  EXPECT_THAT(run(queries +
                  Arguments{"--input", folder.write("times.csv", times), "--backend", "cpu", "--no-timing", "--print"})
                  .out,
              AllOf(HasSubstr(" 1700000070.25\n"), HasSubstr(" 1700000001.25\n")));
}

TEST(Program, RefusesPointsThatFloatsCannotTellApart) {
  const TemporaryFolder folder;
  // Two distant groups; the same, hidden in the sum by an outlier; and squares that vanish.
  for (const char* text : {"1700000000.5\n1700000001\n1600000000.25\n1600000001\n",
                           "1700000000.5\n1700000001\n1600000000.25\n1600000001\n1e15\n", "1e-25\n3e-25\n1\n1\n"})
    EXPECT_THAT(refusal({"--input", folder.write("points.csv", text), "-k", "1"}), HasSubstr("float32")) << text;
}

// In float32, some of these gaps are a little under 0.1 and some a little over.
TEST(Program, DecimalPointOnTheRadiusIsOutsideIt) {
  std::string tenths;
  for (int i = 0; i < 30; ++i) tenths += std::to_string(i / 10) + '.' + std::to_string(i % 10) + '\n';
  EXPECT_EQ(answer_for(tenths, {"--radius", "0.1"}), 0);
  EXPECT_EQ(answer_for(tenths, {"--radius", "0.3", "--norm", "max"}), 2 * (29 + 28));
}

TEST(Program, NeverWritesOverItsQueries) {
  const TemporaryFolder folder;
  const std::string queries = folder.write("queries.csv", "1,2\n");
  EXPECT_THAT(refusal({"--queries", queries, "--output", queries}), HasSubstr("queries.csv"));
  EXPECT_EQ(folder.read("queries.csv"), "1,2\n");
}

TEST(Program, RefusesFlagsThatDoNotFit) {
  const TemporaryFolder folder;
  const std::string points = folder.write("points.csv", "a,b\n0,1\n2,3\n");
  EXPECT_THAT(refusal({"--size", "10", "--theiler", "3"}), AllOf(HasSubstr("-k is 4"), HasSubstr("only 3")));
  EXPECT_THAT(refusal({"--size", "12", "--chunks", "3"}), AllOf(HasSubstr("-k is 4"), HasSubstr("only 3")));
  EXPECT_THAT(refusal({"--size", "10", "--chunks", "3"}), HasSubstr("10 points do not split into 3"));
  EXPECT_THAT(refusal({"--query-count", "5", "--theiler", "1"}), HasSubstr("their own queries"));
  for (const char* radius : {"-1", "nan", "1e39", "1,5"})
    EXPECT_THAT(refusal({"--radius", radius}), HasSubstr("is not a number from 0"));
  EXPECT_THAT(refusal({"--input", points, "--queries", folder.write("one.csv", "1\n")}),
              HasSubstr("the queries have 1"));
  EXPECT_THAT(refusal({"--input", points, "--queries", folder.write("swapped.csv", "b,a\n1,0\n")}),
              HasSubstr("different orders"));
  EXPECT_THAT(refusal({"--input", points, "--radii", folder.write("short.csv", "1\n")}),
              HasSubstr("each of the 2 queries"));
  EXPECT_THAT(refusal({"--input", points, "--radii", folder.write("minus.csv", "1\n-1\n")}),
              HasSubstr("query 1 is negative"));
}

TEST(Program, WritesIndexesAndDistances) {
  const TemporaryFolder folder;
  const Outcome outcome = run({"--input", folder.write("line.csv", "0\n1\n3.5\n"), "-k", "2", "--backend", "cpu",
                               "--no-timing", "--output", "-"});
  EXPECT_EQ(outcome.out, "index_0,index_1,distance_0,distance_1\n1,2,1,3.5\n0,2,1,2.5\n1,0,2.5,3.5\n");
}

TEST(Program, RefusesWhatHasNoAnswer) {
  const TemporaryFolder folder;
  EXPECT_THAT(refusal({"--input", data_file("twins.csv"), "-k", "3"}),
              AllOf(HasSubstr("-k is 3"), HasSubstr("only 2")));
  EXPECT_THAT(refusal({"--size", "2^30", "--dims", "2^30"}), HasSubstr("bytes"));
  EXPECT_THAT(refusal({"--input", folder.write("huge.csv", "1e30\n-1e30\n"), "-k", "1"}), HasSubstr("too large"));
  EXPECT_THAT(refusal({"--input", folder.write("tiny.csv", "1e-30\n-1e-30\n"), "-k", "1"}), HasSubstr("too small"));
}

}  // namespace
}  // namespace gpulab::testing
