#include <random>

#include "expert/schedule.hpp"
#include "input/matrices.hpp"
#include "testing/backends.hpp"

namespace gpulab::testing {
namespace {

using matmul::Precision;

const Arguments half{"--precision", "half"};
const Arguments need_half{"tensor-cores", "tensor-pipeline"};

Arguments shape(std::size_t rows, std::size_t inner, std::size_t cols) {
  return {"--rows", std::to_string(rows), "--inner", std::to_string(inner), "--cols", std::to_string(cols)};
}

GPULAB_TEST_ON(Ladder, "cpu", "cuda", "opencl", "sim");

// Half precision runs every step, and float32 every step but two.
TEST_P(Ladder, IsRightAtTheEdgesOfItsTiles) {
  solve(shape(1, 1, 1) + half);
  solve(shape(129, 32, 264) + half);  // nothing needs padding
  solve(shape(131, 33, 129) + half);
  solve(shape(7, 1030, 70), need_half);  // split into pieces of different lengths
  solve(shape(35, 9, 41) + Arguments{"--block-size", "1,48,256"}, need_half);
}

TEST_P(Ladder, IsRightInRandomShapes) {
  std::mt19937 random(2);
  // Small sides are as likely as large ones, and so are round ones.
  const auto side = [&] {
    const std::size_t most = std::size_t{3} << random() % 7;
    const std::size_t multiple = random() % 2 == 0 ? 1 : 8;
    return divide_up(1 + random() % most, multiple) * multiple;
  };
  for (int seed = 1; seed <= (GetParam() == "cuda" ? 24 : 6); ++seed) {
    const std::array sides{side(), side(), side()};
    const Arguments problem = shape(sides[0], sides[1], sides[2]) + Arguments{"--seed", std::to_string(seed)};
    seed % 2 == 0 ? solve(problem + half) : solve(problem, need_half);
  }
}

TEST_P(Ladder, MultipliesTwoFiles) {
  expect_result(Arguments{"--input", data_file("left.txt"), "--input", data_file("right.txt")} + half,
                {{"checksum", 748.0}});
}

GPULAB_TEST_ON(AtFullSpeed, "cpu", "cuda");

TEST_P(AtFullSpeed, IsRightAcrossTheBlocksOfTheCache) { solve(shape(50, 530, 520) + half); }

TEST_P(AtFullSpeed, IsRightWithOneVeryLongSide) {
  solve(shape(1, 200'001, 3) + half);
  solve(shape(600'000, 2, 3) + half, {"/coalesced"});
}

GPULAB_TEST_ON(OnAGpu, "cuda");

TEST_P(OnAGpu, IsRightWithSeveralWavesOfTiles) {
  solve(shape(2500, 72, 4100) + half);
  solve(shape(2305, 530, 1027) + half);
}

GPULAB_TEST_ON(Counts, "sim");

TEST_P(Counts, AgreeWithTheIntensityThatEachStepStates) {
  std::vector<double> stated;
  for (const Json& one : run(shape(128, 256, 256) + half + Arguments{"--backend", "sim", "--json", "-"}).runs()) {
    if (!one["result"].contains("operations_per_byte")) continue;
    const double sectors = one["counts"]["load_sectors"].get<double>() + one["counts"]["store_sectors"].get<double>();
    stated.push_back(one["result"]["operations_per_byte"]);
    EXPECT_NEAR(one["work"]["operations"].get<double>() / (32 * sectors), stated.back(), 0.01 * stated.back())
        << one["variant"];
  }
  EXPECT_EQ(stated.size(), 9);
  EXPECT_TRUE(std::ranges::is_sorted(stated));
}

TEST_P(Counts, PutTheStepsInOrderOnceEveryMultiprocessorHasWork) {
  const Json runs = run(shape(1536, 64, 1408) +
                        Arguments{"--variant", "sim/shared-tiles,sim/wide-loads,sim/double-buffered", "--json", "-"})
                        .runs();
  EXPECT_LT(runs[1]["estimated_ms"], runs[0]["estimated_ms"]);
  EXPECT_LT(runs[2]["estimated_ms"], runs[0]["estimated_ms"]);
}

TEST_F(OclgrindTest, EveryVariantIsClean) { expect_clean(shape(19, 18, 21)); }

TEST(Schedule, SplitsOnlyWhatWouldLeaveMultiprocessorsIdle) {
  EXPECT_EQ(matmul::Schedule({1536, 4096, 1408}, 16, 132).split_tiles, 0);
  EXPECT_EQ(matmul::Schedule({128, 16, 128}, 16, 132).split_tiles, 0);
  const matmul::Schedule large({4096, 4096, 4096}, 16, 132);
  EXPECT_EQ(large.whole_tiles, 7 * 132);
  EXPECT_EQ(large.split_tiles, 100);
  EXPECT_EQ(matmul::Schedule({1, 1 << 20, 1}, 16, 132).pieces, 132);
}

TEST(Half, IsTheNearestWithTiesToEven) {
  for (const auto& [number, bits] : {std::pair(0.0F, 0x0000),
                                     {1.0F, 0x3C00},
                                     {-2.0F, 0xC000},
                                     {0.1F, 0x2E66},
                                     {65504.0F, 0x7BFF},
                                     {2049.0F, 0x6800},
                                     {2051.0F, 0x6802},
                                     {2047.9F, 0x6800},
                                     {0x1p-14F, 0x0400},
                                     {0x1p-24F, 0x0001},
                                     {0x1p-25F, 0x0000}}) {
    EXPECT_EQ(matmul::Half(number).bits, bits) << number;
  }
  EXPECT_EQ(matmul::Half(0.1F).value, 0.0999755859375F);
}

// The plain loops, in which `term` may spoil each product.
template <class Term>
void answer_with(matmul::Problem& problem, const Term& term) {
  const auto [rows, inner, cols] = problem.shape;
  for (std::size_t i = 0; i < rows * cols; ++i) {
    problem.c[i] = 0;
    for (std::size_t k = 0; k < inner; ++k)
      problem.c[i] += term(k, problem.a[i / cols * inner + k], problem.b[k * cols + i % cols]);
  }
}

TEST(Check, SeesOneTermLeftOutOfMany) {
  for (const Precision precision : {Precision::float32, Precision::half}) {
    const auto problem = matmul::random_problem({3, 16384, 5}, precision, 1);
    answer_with(*problem, [](std::size_t, float a, float b) { return a * b; });
    EXPECT_NO_THROW(problem->check());
    answer_with(*problem, [](std::size_t k, float a, float b) { return k == 16383 ? 0 : a * b; });
    EXPECT_THROW(problem->check(), WrongAnswer);
    EXPECT_THROW(problem->check_tensor_cores(), WrongAnswer);
  }
}

TEST(Check, SaysWhenItIsLoose) {
  EXPECT_TRUE(matmul::random_problem({2, 16384, 2}, Precision::half, 1)->caveats().empty());
  EXPECT_THAT(matmul::random_problem({2, 1 << 20, 2}, Precision::half, 1)->caveats().at(0), HasSubstr("over 1%"));
}

TEST(Check, SeesHalfPrecisionPassedOffAsFloat32) {
  const auto problem = matmul::random_problem({3, 4096, 5}, Precision::float32, 1);
  answer_with(*problem, [](std::size_t, float a, float b) { return matmul::Half(a).value * matmul::Half(b).value; });
  EXPECT_THROW(problem->check(), WrongAnswer);
}

TEST(Check, NamesTheRowAndTheColumn) {
  matmul::Problem problem({2, 2, 3}, Precision::float32, {1, 2, 3, 4}, {1, 0, 2, 0, 1, 3}, matmul::Origin::file);
  problem.c = {1, 2, 8, 3, 4, 18};
  EXPECT_NO_THROW(problem.check());
  problem.c[5] = 18.5F;
  EXPECT_THAT(message_of<WrongAnswer>([&] { problem.check(); }), HasSubstr("c[1][2] is 18.5, expected 18"));
  problem.c[5] = std::numeric_limits<float>::quiet_NaN();
  EXPECT_THROW(problem.check(), WrongAnswer);
}

class Files : public ::testing::Test {
 protected:
  Arguments of(const std::string& left, const std::string& right) const {
    return {"--input",    folder_.write("a.csv", left), "--input", folder_.write("b.csv", right), "--backend", "cpu",
            "--no-timing"};
  }

 private:
  TemporaryFolder folder_;
};

TEST_F(Files, GiveTheAnswerInItsShape) {
  EXPECT_EQ(run(of("1,2,3\n4,5,6\n", "1 0\n0 1\n2 2\n") + Arguments{"--output", "-"}).out, "7,8\n16,17\n");
}

TEST_F(Files, MayHaveCellsThatCancel) {
  EXPECT_EQ(run(of("0.8,-0.6\n0.6,0.8\n", "0.8,0.6\n-0.6,0.8\n")).exit_code, 0);
  EXPECT_EQ(run(of("0.707107,-0.707107\n0.5,0.866025\n", "0.896575,0.732051\n-0.517638,0.732051\n")).exit_code, 0);
  const Outcome zero = run(of("0.1,0.2,-0.3\n", "1\n1\n1\n"));
  EXPECT_EQ(zero.exit_code, 0);
  EXPECT_THAT(zero.out, HasSubstr("nearly cancel"));
}

TEST_F(Files, GetNoChecksumRatherThanAWrongOne) {
  const Outcome ledger = run(of("123456789.01\n-123456788\n", "1\n") + Arguments{"--json", "-"});
  EXPECT_EQ(ledger.exit_code, 0);
  for (const Json& one : ledger.runs()) EXPECT_FALSE(one.at("result").contains("checksum"));
  EXPECT_THAT(ledger.err, HasSubstr("there is no checksum"));
}

TEST_F(Files, MayBeAMatrixAndAVector) {
  EXPECT_EQ(run(of("0.3,0.7\n0.1000001,-0.1\n0.9,0.2\n", "1\n1\n")).exit_code, 0);  // one cell is near 0 by chance
}

TEST_F(Files, EachHaveTheirOwnColumns) {
  const std::string counted = "1,0.5,0.25\n2,0.5,0.25\n3,1.5,0.25\n";
  EXPECT_THAT(refusal(of(counted, counted)), HasSubstr("--columns 0-2 to use it"));
  const Arguments both = of(counted, counted) + Arguments{"--columns", "0-2"};
  EXPECT_THAT(refusal(both), HasSubstr("--right-columns 1-2 to leave it out"));
  EXPECT_EQ(run(both + Arguments{"--right-columns", "2", "--output", "-"}).out, "0.4375\n0.6875\n1.1875\n");
}

TEST_F(Files, AreRefusedWithTheCause) {
  EXPECT_THAT(refusal(of("1,2,3\n4,5,6\n", "1,2,3\n4,5,6\n")), HasSubstr("a.csv is 2 by 3"));
  EXPECT_THAT(refusal(of("123456789.01,-123456788\n", "1\n1\n")), HasSubstr("c[0][0] 8, where it is 1.01"));
  EXPECT_THAT(refusal(of("1e30\n", "1e30\n")), HasSubstr("too large for float32"));
  EXPECT_THAT(refusal(of("1e-30\n", "1e-30\n")), HasSubstr("where it is 1e-60"));
  EXPECT_THAT(refusal(of("70000\n", "1\n") + half), HasSubstr("65504"));
  EXPECT_THAT(refusal(of("1\n", "1e-9\n") + half), HasSubstr("b.csv are 1e-09 or smaller"));
}

TEST(Program, RefusesWhatItCannotMultiply) {
  EXPECT_THAT(refusal({"--input", data_file("left.txt")}), HasSubstr("twice"));
  EXPECT_THAT(refusal({"--size", "2^32"}), HasSubstr("bytes"));
  EXPECT_THAT(refusal({"--size", "8", "--inner", "9"}), HasSubstr("--inner"));
  EXPECT_THAT(refusal({"--precision", "double"}), HasSubstr("half"));
}

}  // namespace
}  // namespace gpulab::testing
