// Reading a user's file, gzipped or not.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "harness/errors.hpp"
#include "io/input_stream.hpp"

namespace gpulab {

struct InputFile {
  // Reads it whole. Throws InputError if it is missing, empty, cut short, or too large for the memory that is free.
  explicit InputFile(std::string file_path);
  // For a file that may be too large to hold: reads whole lines of about that many bytes, and leaves the others in
  // `rest`.
  InputFile(std::string file_path, std::size_t first_bytes);
  // Moves all that is left in `rest` to the end of `bytes`.
  void read_rest();

  // Such as ".npy": in lower case, and without a final ".gz".
  std::string extension() const;
  // The bytes less a byte-order mark. Throws InputError if they are not text.
  std::string_view text() const;
  // The same check, for a part that came from `rest`.
  void require_text(std::string_view part) const;

  // Errors that say where: "points.csv: line 3: ..."
  InputError error(const std::string& cause) const;
  InputError error(std::size_t line, const std::string& cause) const;

  std::string path;
  std::string bytes;
  std::shared_ptr<InputStream> rest;
};

// For a message: in quotes, shortened, and with nothing that a terminal would act on.
std::string quote(std::string_view text);

std::string lower_case(std::string_view text);

}  // namespace gpulab
