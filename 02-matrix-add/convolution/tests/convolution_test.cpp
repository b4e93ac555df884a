#include <fmt/format.h>

#include <numeric>
#include <random>

#include "input/generators.hpp"
#include "problem.hpp"
#include "testing/backends.hpp"

namespace gpulab::testing {
namespace {

using convolution::Index;

Arguments unrolled_steps() { return {"unrolled", "register-tiles"}; }

// Small whole numbers, so that every order of adding gives the same result.
struct Matrix {
  Matrix(Index row_count, Index col_count, std::mt19937& random) : rows(row_count), cols(col_count) {
    for (Index i = 0; i < rows * cols; ++i) values.push_back(static_cast<float>(random() % 19) - 9);
  }

  float at(Index row, Index col) const {
    return row >= 0 && row < rows && col >= 0 && col < cols ? values[static_cast<std::size_t>(row * cols + col)] : 0;
  }

  std::string text() const {
    std::string lines;
    for (Index i = 0; i < rows * cols; ++i)
      lines += fmt::format("{}{}", at(i / cols, i % cols), "\t\n"[i % cols == cols - 1]);
    return lines;
  }

  Index rows;
  Index cols;
  std::vector<float> values;
};

// The definition. A test plants a mistake by giving it a wrong way to find a pixel or a weight.
using Lookup = std::function<float(Index, Index)>;
std::vector<float> convolve(const convolution::Shape& shape, const Lookup& pixel, const Lookup& weight) {
  std::vector<float> out;
  for (Index i = 0; i < shape.rows * shape.cols; ++i) {
    float sum = 0;
    for (Index dy = 0; dy < shape.side(); ++dy) {
      for (Index dx = 0; dx < shape.side(); ++dx) {
        sum += weight(dy, dx) * pixel(i / shape.cols + dy - shape.radius, i % shape.cols + dx - shape.radius);
      }
    }
    out.push_back(sum);
  }
  return out;
}

GPULAB_TEST_ON(Ladder, "cpu", "cuda", "opencl", "sim");

TEST_P(Ladder, GivesAKnownAnswer) {
  expect_result({"--input", data_file("37-by-53.txt"), "--filter", data_file("uneven-filter.txt")},
                {{"checksum", 2394.0}});  // from SciPy's correlate2d
}

TEST_P(Ladder, IsRightOnRandomShapesAndFilters) {
  std::mt19937 random(7);
  const TemporaryFolder folder;
  for (const int radius : {0, 1, 2, 3, 3, 5, 7, 8, 18}) {
    const Index rows = 1 + static_cast<Index>(random() % 70);
    const Matrix picture(rows, 1 + static_cast<Index>(random() % (radius > 7 ? 60 : 270)), random);
    const Matrix filter(2 * radius + 1, 2 * radius + 1, random);
    const std::vector<float> out = convolve(
        {picture.rows, picture.cols, radius}, [&](Index y, Index x) { return picture.at(y, x); },
        [&](Index y, Index x) { return filter.at(y, x); });
    expect_result({"--input", folder.write("picture.tsv", picture.text()), "--filter",
                   folder.write("filter.tsv", filter.text()), "--header", "no", "--totals", "no"},
                  {{"checksum", std::accumulate(out.begin(), out.end(), 0.0)}},
                  radius > 7 ? unrolled_steps() : Arguments{});
  }
}

TEST_P(Ladder, IsRightInAwkwardShapes) {
  for (const auto& [rows, cols] : {std::pair("1", "1"), {"1", "517"}, {"257", "1"}, {"64", "256"}, {"65", "260"}}) {
    solve({"--rows", rows, "--cols", cols});
  }
  solve({"--rows", "67", "--cols", "45", "--block-size", "1,48"});
}

TEST_P(Ladder, AnswersForAFilterThatNoSmallMemoryHolds) {
  const Arguments may_skip = GetParam() == "cpu"
                                 ? Arguments{}
                                 : unrolled_steps() + Arguments{"constant-filter", "halo-tile", "several-pixels"};
  EXPECT_GE(solve({"--rows", "3", "--cols", "7", "--radius", "400"}, may_skip).size(), 2);
}

GPULAB_TEST_ON(AtFullSpeed, "cpu", "cuda", "opencl");

TEST_P(AtFullSpeed, IsRightWithMoreRowsOfTilesThanAGridIsHigh) { solve({"--rows", "530000", "--cols", "1"}); }

TEST_P(AtFullSpeed, AnswersForAFilterThatIsFarWiderThanThePicture) {
  solve({"--rows", "600", "--cols", "1", "--radius", "600"},
        {"serial", "vectorised", "openmp", "thread-per-pixel", "constant-filter", "halo-tile", "several-pixels",
         "unrolled", "opencl/register-tiles", "cuda/register-tiles"});
}

GPULAB_TEST_ON(Counts, "sim");

TEST_P(Counts, FallWithEachStep) {
  const Json runs = run({"--size", "2^14", "--variant",
                         "sim/thread-per-pixel,sim/constant-filter,sim/halo-tile,sim/several-pixels", "--json", "-"})
                        .runs();
  const auto requests = [&](std::size_t step) { return runs[step - 1]["counts"]["load_requests"].get<double>(); };
  EXPECT_NEAR(requests(1) / requests(2), 2, 0.05);
  EXPECT_GT(requests(2) / requests(3), 10);
  EXPECT_GT(requests(3), requests(4));
  for (const Json& step : runs) EXPECT_EQ(step["counts"]["bank_conflicts"], 0);
}

TEST_F(OclgrindTest, EveryVariantIsClean) { expect_clean({"--rows", "9", "--cols", "11", "--radius", "1"}); }

TEST_F(OclgrindTest, AFilterOfSeveralPiecesIsClean) {
  expect_clean({"--rows", "3", "--cols", "3", "--radius", "8", "--variant", "opencl/filter-pieces"});
}

// A variant with a mistake in it, set to work on a problem.
struct Mistake {
  std::string name;
  std::function<std::pair<Index, Index>(const convolution::Shape&, Index y, Index x)> pixel_at;
  std::function<std::pair<Index, Index>(Index last, Index dy, Index dx)> weight_at;

  bool passes(convolution::Problem& problem) const {
    const convolution::Shape& shape = problem.shape;
    const auto element = [](const std::vector<float>& array, Index rows, Index cols, std::pair<Index, Index> place) {
      const auto [y, x] = place;
      return y >= 0 && y < rows && x >= 0 && x < cols ? array[static_cast<std::size_t>(y * cols + x)] : 0;
    };
    const auto pixel = [&](Index y, Index x) {
      return element(problem.original.channels[0], shape.rows, shape.cols,
                     pixel_at ? pixel_at(shape, y, x) : std::pair(y, x));
    };
    const auto weight = [&](Index dy, Index dx) {
      return element(problem.filter, shape.side(), shape.side(),
                     weight_at ? weight_at(shape.side() - 1, dy, dx) : std::pair(dy, dx));
    };
    problem.answer[0] = convolve(shape, pixel, weight);
    try {
      problem.check();
    } catch (const WrongAnswer&) {
      return false;
    }
    return true;
  }
};

TEST(Check, AndItsTrapsRejectPlantedMistakes) {
  using convolution::Shape;
  using Place = std::pair<Index, Index>;
  const std::vector<Mistake> mistakes{
      {"flipped", {}, [](Index last, Index dy, Index dx) { return Place(last - dy, last - dx); }},
      {"mirrored", {}, [](Index last, Index dy, Index dx) { return Place(dy, last - dx); }},
      {"transposed", {}, [](Index, Index dy, Index dx) { return Place(dx, dy); }},
      {"no corner", {}, [](Index, Index dy, Index dx) { return Place(dy + dx == 0 ? -1 : dy, dx); }},
      {"shifted", [](const Shape&, Index y, Index x) { return Place(y, x + 1); }, {}},
      {"repeats the edge", [](const Shape&, Index y, Index x) { return Place(std::max<Index>(y, 0), x); }, {}},
      {"runs into the next row",
       [](const Shape& shape, Index y, Index x) {
         return x >= shape.cols ? Place(y + 1, x - shape.cols) : Place(y, x);
       },
       {}},
  };
  for (const int radius : {1, 3, 8}) {
    const convolution::Problem blur(convolution::test_card(5, 5, 1), convolution::blur_filter(radius));
    const auto traps = blur.traps();
    auto& trap = static_cast<convolution::Problem&>(*traps.front());
    EXPECT_TRUE(Mistake{}.passes(trap));
    for (const Mistake& mistake : mistakes) EXPECT_FALSE(mistake.passes(trap)) << mistake.name << ", radius " << radius;
  }
}

TEST(Check, AllowsRoundingAndNoMore) {
  convolution::Problem problem({1, 2, {{1, 1}, {1, 1}, {0.1F, 1e6F}}, {}}, {1});
  problem.answer = problem.original.channels;
  problem.answer[2][1] = std::nextafter(1e6F, 0.0F);
  EXPECT_NO_THROW(problem.check());
  problem.answer[2][0] = 0.1000001F;  // a large pixel elsewhere must not excuse it
  EXPECT_THAT(message_of<WrongAnswer>([&] { problem.check(); }), HasSubstr("blue out[0][0] is 0.100000098"));
  problem.answer[1][1] = std::nanf("");
  EXPECT_THAT(message_of<WrongAnswer>([&] { problem.check(); }), HasSubstr("green out[0][1]"));
}

TEST(Program, DoesNotFlipTheFilter) {
  const TemporaryFolder folder;
  const Outcome outcome =
      run({"--input", folder.write("dot.csv", "0,0,0,0\n0,1,0,0\n0,0,0,0\n"), "--filter",
           folder.write("filter.csv", "1,2,3\n4,5,6\n7,8,9\n"), "--backend", "cpu", "--no-timing", "--output", "-"});
  EXPECT_EQ(outcome.out, "9,8,7,0\n6,5,4,0\n3,2,1,0\n");
}

TEST(Program, TakesAFilterWhoseFirstColumnCounts) {
  const TemporaryFolder folder;
  std::string weights;
  for (int row = 1; row <= 7; ++row) weights += fmt::format("{},1,1,1,1,1,1\n", row);
  const Outcome outcome = run(
      {"--size", "9", "--filter", folder.write("ramp.csv", weights), "--backend", "cpu", "--no-timing", "--json", "-"});
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_EQ(outcome.runs()[0]["problem"]["radius"], 3);
}

TEST(Program, RefusesBadFiltersAndFlags) {
  const TemporaryFolder folder;
  const std::string even = folder.write("even.csv", "1,2\n3,4\n");
  EXPECT_THAT(refusal({"--filter", even}), AllOf(HasSubstr("odd"), HasSubstr("2 by 2")));
  EXPECT_THAT(refusal({"--filter", folder.write("row.csv", "1,2,1\n")}), HasSubstr("1 by 3"));
  EXPECT_THAT(refusal({"--filter", folder.write("huge.csv", "1e37\n")}), HasSubstr("too large for float32"));
  EXPECT_THAT(refusal({"--filter", even, "--radius", "1"}), HasSubstr("--radius"));
  EXPECT_THAT(refusal({"--filter", even, "--output", even}), HasSubstr("is an input"));
  EXPECT_THAT(refusal({"--radius", "-1"}), HasSubstr("--radius"));
  EXPECT_THAT(refusal({"--radius", "1000", "--max-memory", "1M"}), HasSubstr("the filter"));
  EXPECT_THAT(refusal({"--rows", "2^32", "--cols", "2^32"}), HasSubstr("bytes"));
  EXPECT_THAT(refusal({"--input", even, "--input", even}), HasSubstr("--input"));
}

TEST(Program, RefusesATableThatFloatsWouldGetWrong) {
  const TemporaryFolder folder;
  EXPECT_THAT(refusal({"--input", folder.write("far.csv", "123456789.5\n123456788.5\n123456787.5\n123456786.5\n1\n"),
                       "--filter", folder.write("slope.csv", "0,1,0\n0,-1,0\n0,0,0\n")}),
              HasSubstr("float32"));
}

TEST(Program, SaysWhatToDoWithAJpeg) {
  const TemporaryFolder folder;
  for (const char* name : {"photo.jpg", "renamed.png"}) {
    EXPECT_THAT(refusal({"--input", folder.write(name, "\xFF\xD8\xFF\xE0")}),
                AllOf(HasSubstr("JPEG"), HasSubstr("export it as PNG")));
  }
  EXPECT_THAT(refusal({"--output", folder.path("blurred.JPG")}), HasSubstr("ends in .png"));
}

}  // namespace
}  // namespace gpulab::testing
