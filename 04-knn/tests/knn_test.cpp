#include <cmath>

#include "problem.hpp"
#include "testing/backends.hpp"

namespace gpulab::testing {
namespace {

GPULAB_TEST_ON(Ladder, "cpu", "cuda", "opencl", "sim");

TEST_P(Ladder, IsRightInAwkwardShapes) {
  solve({"--size", "2", "-k", "1", "--dims", "1"});
  solve({"--size", "257", "-k", "256", "--dims", "3"});
  solve({"--size", "1009", "-k", "7", "--dims", "33", "--block-size", "33,256"});
  solve({"--size", "1009", "--norm", "max"});
}

TEST_P(Ladder, TwinIsANeighbourAndSelfIsNot) {
  expect_result({"--input", data_file("twins.csv"), "-k", "1"}, {{"sum_kth_distance", 5.0}});
  expect_result({"--input", data_file("twins.csv"), "-k", "1", "--norm", "max"}, {{"sum_kth_distance", 4.0}});
}

TEST_P(Ladder, ReadsUsersFiles) {
  expect_result({"--input", data_file("far-from-origin.csv"), "-k", "2"}, {{"sum_kth_distance", 10.0}});
  expect_result({"--input", data_file("float64.npy"), "-k", "1"}, {{"sum_kth_distance", 20.0}});
  expect_result({"--input", data_file("three.fvecs"), "-k", "2"}, {{"sum_kth_distance", 40.0}});
}

TEST_F(OclgrindTest, EveryVariantIsClean) {
  for (const char* norm : {"euclidean", "max"}) expect_clean({"--size", "67", "--dims", "3", "--norm", norm});
}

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
