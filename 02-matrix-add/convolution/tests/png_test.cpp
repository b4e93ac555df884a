// The files are put together here byte by byte, so that libpng is not tested against itself.
#include <zlib.h>

#include "png/png_file.hpp"
#include "testing/backends.hpp"

namespace gpulab::testing {
namespace {

using Bytes = std::vector<unsigned char>;
using Channels = std::vector<convolution::Channel>;

enum ColourType : std::uint8_t { grey = 0, rgb = 2, palette = 3, grey_alpha = 4, rgb_alpha = 6 };

std::string text_of(const Bytes& bytes) { return {bytes.begin(), bytes.end()}; }

std::string four_bytes(std::size_t number) {
  std::string bytes;
  for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(number >> shift);
  return bytes;
}

std::string chunk(const std::string& name, const std::string& contents) {
  const std::string both = name + contents;
  return four_bytes(contents.size()) + both +
         four_bytes(crc32_z(0, reinterpret_cast<const Bytef*>(both.data()), both.size()));
}

struct PngFile {
  std::string bytes() const {
    Bytes packed(compressBound(lines.size()));
    uLongf length = packed.size();
    compress(packed.data(), &length, lines.data(), lines.size());
    packed.resize(length);
    return "\x89PNG\r\n\x1A\n" +
           chunk("IHDR", four_bytes(cols) + four_bytes(rows) + text_of({bits, type, 0, 0, interlace})) + chunks +
           chunk("IDAT", text_of(packed)) + chunk("IEND", "");
  }

  std::size_t rows;
  std::size_t cols;
  unsigned char bits;
  ColourType type;
  Bytes lines;  // each starts with a 0, which says that its bytes stand as they are
  // NOLINTNEXTLINE(readability-redundant-member-init): so that a list of initialisers may leave it out
  std::string chunks = {};
  unsigned char interlace = 0;
};

class Png : public ::testing::Test {
 protected:
  void SetUp() override {
    try {
      convolution::require_png_library("PNG");
    } catch (const InputError& error) {
      EXPECT_THAT(refusal({"--output", folder.path("out.png")}), HasSubstr("install libpng-dev"));
      GTEST_SKIP() << error.what();
    }
  }

  Outcome apply(const std::string& filter, const PngFile& file, const std::string& output) const {
    return run({"--input", folder.write("in.png", file.bytes()), "--filter", folder.write("filter.txt", filter),
                "--variant", "cpu/serial", "--no-timing", "--output", output});
  }

  // The picture that the program writes.
  convolution::Picture filtered(const std::string& filter, const PngFile& file) {
    const Outcome outcome = apply(filter, file, folder.path("out.PNG"));
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    notes = outcome.err;
    InputFile written(folder.path("out.PNG"), std::nullopt);
    return convolution::read_png(written, [](double) {});
  }

  TemporaryFolder folder;
  std::string notes;
};

TEST_F(Png, OfEachKindGivesItsOwnNumbers) {
  const auto numbers = [&](const PngFile& file) { return apply("1\n", file, "-").out; };
  EXPECT_EQ(numbers({2, 2, 8, grey, {0, 1, 2, 0, 3, 255}, chunk("gAMA", four_bytes(100'000))}), "1,2\n3,255\n");
  EXPECT_EQ(numbers({1, 3, 1, grey, {0, 0b1010'0000}}), "255,0,255\n");
  EXPECT_EQ(numbers({1, 2, 16, grey, {0, 1, 2, 255, 255}}), "258,65535\n");
  EXPECT_EQ(numbers({1, 2, 8, grey_alpha, {0, 10, 0, 20, 128}}), "10,20\n");
  EXPECT_EQ(numbers({1, 2, 8, rgb, {0, 1, 2, 3, 4, 5, 6}}), "1,4\n2,5\n3,6\n");
  EXPECT_EQ(numbers({1, 2, 4, palette, {0, 0x10}, chunk("PLTE", text_of({1, 2, 3, 4, 5, 6}))}), "4,1\n5,2\n6,3\n");
  EXPECT_EQ(numbers({2, 2, 8, grey, {0, 1, 0, 2, 0, 3, 4}, "", 1}), "1,2\n3,4\n");  // interlaced, in three passes
}

TEST_F(Png, KeepsItsColoursItsDepthAndItsAlpha) {
  const std::string take_from_the_right = "0 0 0\n0 0 1\n0 0 0\n";
  const convolution::Picture deep =
      filtered(take_from_the_right, {1, 2, 16, rgb_alpha, {0, 0, 1, 0, 2, 0, 3, 9, 9, 1, 0, 2, 0, 3, 0, 0, 7}});
  EXPECT_EQ(deep.channels, (Channels{{256, 0}, {512, 0}, {768, 0}}));
  EXPECT_EQ(deep.details.bits, 16);
  EXPECT_THAT(deep.details.alpha, ::testing::ElementsAre(0x0909, 7));

  const std::string colours = chunk("PLTE", text_of({1, 2, 3, 4, 5, 6})) + chunk("tRNS", text_of({40}));
  const convolution::Picture drawing = filtered("2\n", {1, 2, 8, palette, {0, 0, 1}, colours});
  EXPECT_EQ(drawing.channels, (Channels{{2, 8}, {4, 10}, {6, 12}}));
  EXPECT_THAT(drawing.details.alpha, ::testing::ElementsAre(40, 255));
}

TEST_F(Png, KeepsWhatItsColoursMean) {
  const std::string gamma = chunk("gAMA", four_bytes(55'555));
  EXPECT_EQ(filtered("1\n", {1, 1, 8, grey, {0, 77}, gamma}).channels, Channels{{77}});
  EXPECT_THAT(folder.read("out.PNG"), HasSubstr(gamma));
}

TEST_F(Png, IsRoundedAndClampedWithANote) {
  EXPECT_EQ(filtered("0.3\n", {1, 2, 8, grey, {0, 1, 2}}).channels, (Channels{{0, 1}}));
  EXPECT_THAT(notes, Not(HasSubstr("outside")));
  EXPECT_EQ(filtered("0 0 0\n-2 0 2\n0 0 0\n", {1, 3, 8, grey, {0, 5, 200, 10}}).channels, (Channels{{255, 10, 0}}));
  EXPECT_THAT(notes, HasSubstr("2 of 3 numbers lie outside 0 to 255"));
}

TEST_F(Png, ThatIsDamagedIsRefused) {
  const std::string whole = PngFile{2, 2, 8, grey, {0, 1, 2, 0, 3, 4}}.bytes();
  const auto refusal_of = [&](const std::string& bytes) {
    return refusal({"--input", folder.write("bad.png", bytes)});
  };
  for (std::size_t length = 1; length < whole.size(); length += 5) {
    EXPECT_THAT(refusal_of(whole.substr(0, length)), AllOf(HasSubstr("bad.png"), HasSubstr("cut short")));
  }
  std::string flipped = whole;
  flipped[whole.find("IDAT") + 7] ^= 1;
  EXPECT_THAT(refusal_of(flipped), HasSubstr("damaged"));
  EXPECT_THAT(refusal_of(PngFile{3, 2, 8, grey, {0, 1, 2}}.bytes()), HasSubstr("damaged"));
  EXPECT_THAT(refusal_of(PngFile{1U << 30, 1U << 30, 8, rgb, {0}}.bytes()), HasSubstr("bytes"));
}

GPULAB_TEST_ON(Colour, "cpu", "cuda", "opencl", "sim");

TEST_P(Colour, IsFilteredInEachChannel) {
  try {
    convolution::require_png_library("PNG");
  } catch (const InputError& error) {
    GTEST_SKIP() << error.what();
  }
  const TemporaryFolder folder;
  expect_result({"--input", folder.write("in.png", PngFile{1, 2, 8, rgb, {0, 1, 2, 4, 8, 16, 32}}.bytes()), "--filter",
                 folder.write("filter.txt", "0 0 0\n100 0 1\n0 0 0\n")},
                {{"checksum", 756.0}});
}

}  // namespace
}  // namespace gpulab::testing
