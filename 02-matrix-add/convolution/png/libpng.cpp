// PNG files, by libpng's full interface. Its simplified one would correct the gamma, and so change the user's numbers.
#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <ostream>
#include <span>

#include "harness/terminal.hpp"
#include "png/png_file.hpp"

namespace convolution {
namespace {

// The chunks that tell a viewer what the colours mean, and which way is up. libpng hands them over unread.
constexpr png_byte kept_chunks[] = "cHRM\0cICP\0eXIf\0gAMA\0iCCP\0sRGB";
constexpr std::size_t name_length = 4;

// libpng's state for one file.
class Session {
 public:
  enum class For : std::uint8_t { reading, writing };

  Session(For purpose, std::string error_prefix) : purpose_(purpose), error_prefix_(std::move(error_prefix)) {
    const auto create = purpose == For::reading ? png_create_read_struct : png_create_write_struct;
    png = create(PNG_LIBPNG_VER_STRING, &message_, give_up, [](png_structp, png_const_charp /*warning*/) {});
    info = png_create_info_struct(png);
    if (info == nullptr) throw std::bad_alloc();
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // the memory is our limit
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, kept_chunks, sizeof(kept_chunks) / (name_length + 1));
  }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() {
    purpose_ == For::reading ? png_destroy_read_struct(&png, &info, nullptr) : png_destroy_write_struct(&png, &info);
  }

  // libpng reports an error by a longjmp, which this turns into an exception. The jump runs no destructor, so `calls`
  // must own nothing.
  template <class Calls>
  void guard(const Calls& calls) {
    // NOLINTNEXTLINE(modernize-avoid-setjmp-longjmp): libpng has no other way
    if (setjmp(png_jmpbuf(png)) != 0) throw gpulab::InputError(error_prefix_ + gpulab::printable(message_));
    calls();
  }

  png_structp png = nullptr;
  png_infop info = nullptr;

 private:
  static void give_up(png_structp png, png_const_charp message) {
    *static_cast<std::string*>(png_get_error_ptr(png)) = message;
    png_longjmp(png, 1);
  }

  For purpose_;
  std::string error_prefix_;
  std::string message_;
};

// The numbers as libpng has them: a pixel's channels side by side, then its alpha, and each with its high byte first.
class Samples {
 public:
  Samples(std::size_t rows, std::size_t cols, std::size_t per_pixel, unsigned bits)
      : per_pixel_(per_pixel), width_(bits / 8), row_bytes_(cols * per_pixel * width_), bytes_(rows * row_bytes_) {}

  png_bytep row(std::size_t index) { return &bytes_[index * row_bytes_]; }

  std::uint16_t get(std::size_t pixel, std::size_t channel) const {
    const png_byte* sample = &bytes_[(pixel * per_pixel_ + channel) * width_];
    return width_ == 1 ? *sample : static_cast<std::uint16_t>(png_get_uint_16(sample));
  }

  void set(std::size_t pixel, std::size_t channel, unsigned value) {
    png_byte* sample = &bytes_[(pixel * per_pixel_ + channel) * width_];
    if (width_ == 2) return png_save_uint_16(sample, value);
    *sample = static_cast<png_byte>(value);
  }

 private:
  std::size_t per_pixel_;
  std::size_t width_;
  std::size_t row_bytes_;
  std::vector<png_byte> bytes_;
};

void take_bytes(png_structp png, png_bytep to, std::size_t count) {
  std::string_view& unread = *static_cast<std::string_view*>(png_get_io_ptr(png));
  if (count > unread.size()) png_error(png, "it is cut short");
  std::memcpy(to, unread.data(), count);
  unread.remove_prefix(count);
}

void give_bytes(png_structp png, png_bytep from, std::size_t count) {
  auto& out = *static_cast<std::ostream*>(png_get_io_ptr(png));
  out.write(reinterpret_cast<const char*>(from), static_cast<std::streamsize>(count));
}

std::vector<PngDetails::Chunk> chunks_of(const Session& session) {
  png_unknown_chunkp first = nullptr;
  const auto count = static_cast<std::size_t>(png_get_unknown_chunks(session.png, session.info, &first));
  std::vector<PngDetails::Chunk> chunks;
  for (const png_unknown_chunk& chunk : std::span(first, count)) {
    chunks.push_back({{chunk.name, chunk.name + name_length}, {chunk.data, chunk.data + chunk.size}});
  }
  return chunks;
}

Samples round_to_samples(const std::vector<Channel>& channels, std::size_t cols, const PngDetails& details) {
  const std::size_t pixels = channels.front().size();
  Samples samples(pixels / cols, cols, channels.size() + (details.alpha.empty() ? 0 : 1), details.bits);
  std::size_t outside = 0;
  for (std::size_t channel = 0; channel < channels.size(); ++channel) {
    for (std::size_t i = 0; i < pixels; ++i) {
      const float whole = std::round(channels[channel][i]);
      const float inside = std::clamp(whole, 0.0F, static_cast<float>(details.white()));
      if (inside != whole) ++outside;
      samples.set(i, channel, static_cast<unsigned>(inside));
    }
  }
  for (std::size_t i = 0; i < details.alpha.size(); ++i) samples.set(i, channels.size(), details.alpha[i]);
  if (outside > 0) {
    gpulab::print_note(
        fmt::format("{0} of {1} numbers lie outside 0 to {2}, and the PNG has 0 or {2} for them; "
                    "an --output that ends in .csv keeps them",
                    outside, pixels * channels.size(), details.white()));
  }
  return samples;
}

}  // namespace

void require_png_library(const std::string& /*path*/) {}

Picture read_png(gpulab::InputFile& file, const std::function<void(double)>& require_room) {
  file.read_rest();
  std::string_view unread = file.bytes;
  Session session(Session::For::reading, file.path + ": it is damaged, or is no PNG; save or copy it again. Cause: ");
  png_structp png = session.png;
  png_infop info = session.info;
  session.guard([&] {
    png_set_read_fn(png, &unread, take_bytes);
    png_read_info(png, info);
  });

  Picture picture{png_get_image_height(png, info), png_get_image_width(png, info), {}, {}};
  const std::size_t colours = (png_get_color_type(png, info) & PNG_COLOR_MASK_COLOR) != 0 ? 3 : 1;
  const std::size_t pixels = picture.rows * picture.cols;
  require_room(static_cast<double>(pixels) * static_cast<double>(colours));
  int passes = 1;
  session.guard([&] {
    png_set_expand(png);  // a palette becomes colours, a small grey gets 8 bits, and a transparent colour becomes alpha
    passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
  });
  picture.details.bits = png_get_bit_depth(png, info);
  const std::size_t per_pixel = png_get_channels(png, info);
  Samples samples(picture.rows, picture.cols, per_pixel, picture.details.bits);
  session.guard([&] {
    for (int pass = 0; pass < passes; ++pass) {
      for (std::size_t row = 0; row < picture.rows; ++row) png_read_row(png, samples.row(row), nullptr);
    }
    png_read_end(png, info);
  });

  picture.channels.resize(colours);
  for (std::size_t channel = 0; channel < colours; ++channel) {
    picture.channels[channel].resize(pixels);
    for (std::size_t i = 0; i < pixels; ++i) picture.channels[channel][i] = samples.get(i, channel);
  }
  if (per_pixel > colours) picture.details.alpha.resize(pixels);
  for (std::size_t i = 0; i < picture.details.alpha.size(); ++i) picture.details.alpha[i] = samples.get(i, colours);
  picture.details.chunks = chunks_of(session);
  return picture;
}

void write_png(std::ostream& out, const std::vector<Channel>& channels, std::size_t cols, const PngDetails& details) {
  const std::size_t rows = channels.front().size() / cols;
  if (std::max(rows, cols) > PNG_UINT_31_MAX) throw gpulab::InputError("a PNG's sides must be less than 2^31");
  Samples samples = round_to_samples(channels, cols, details);
  const int type =
      (channels.size() > 1 ? PNG_COLOR_MASK_COLOR : 0) | (details.alpha.empty() ? 0 : PNG_COLOR_MASK_ALPHA);
  Session session(Session::For::writing, "the PNG could not be written: ");
  png_structp png = session.png;
  session.guard([&] {
    png_set_write_fn(png, &out, give_bytes, [](png_structp /*to_flush*/) {});
    png_set_IHDR(png, session.info, static_cast<png_uint_32>(cols), static_cast<png_uint_32>(rows),
                 static_cast<int>(details.bits), type, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, session.info);
    for (const auto& [name, bytes] : details.chunks) {
      png_write_chunk(png, reinterpret_cast<png_const_bytep>(name.c_str()), bytes.data(), bytes.size());
    }
    for (std::size_t row = 0; row < rows; ++row) png_write_row(png, samples.row(row));
    png_write_end(png, nullptr);
  });
}

}  // namespace convolution
