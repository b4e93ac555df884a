#include "io/input_file.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <memory>
#include <utility>

#include "harness/memory.hpp"
#include "harness/terminal.hpp"

namespace gpulab {

InputFile::InputFile(std::string file_path) : path(std::move(file_path)) {
  // zlib passes a file that is not gzipped through as it is.
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) throw error(std::strerror(errno));

  std::error_code size_unknown;
  const std::size_t stored_bytes = std::filesystem::file_size(path, size_unknown);
  std::string piece(std::size_t{1} << 20, '\0');
  for (int count = 0; (count = gzread(file.get(), piece.data(), static_cast<unsigned>(piece.size()))) > 0;) {
    if (bytes.size() + static_cast<std::size_t>(count) > bytes.capacity()) {
      const std::size_t capacity = std::max({2 * bytes.size(), size_unknown ? 0 : stored_bytes, piece.size()});
      require_memory(static_cast<double>(capacity), "reading " + path);
      bytes.reserve(capacity);
    }
    bytes.append(piece, 0, static_cast<std::size_t>(count));
    show_progress("reading: " + format_bytes(static_cast<double>(bytes.size())));
  }

  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status == Z_ERRNO) throw error(std::strerror(errno));
  if (status != Z_OK) throw error(status == Z_BUF_ERROR ? "the gzip data is cut short" : "the gzip data is damaged");
  if (bytes.empty()) throw error("the file is empty");
}

std::string InputFile::extension() const {
  const std::filesystem::path name = lower_case(path);
  return (name.extension() == ".gz" ? name.stem() : name).extension().string();
}

std::string_view InputFile::text() const {
  if (bytes.find('\0') != std::string::npos) {
    throw error("it holds NUL bytes, so it is not plain text (UTF-16? a workbook?); save it as CSV in UTF-8");
  }
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  return std::string_view(bytes).substr(bytes.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

InputError InputFile::error(const std::string& cause) const { return InputError{path + ": " + cause}; }

InputError InputFile::error(std::size_t line, const std::string& cause) const {
  return error(fmt::format("line {}: {}", line, cause));
}

std::string quote(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown(text.substr(0, longest));
  std::ranges::replace_if(shown, [](unsigned char c) { return std::iscntrl(c) != 0; }, '?');
  return '\'' + shown + (text.size() > longest ? "...'" : "'");
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return lower;
}

}  // namespace gpulab
