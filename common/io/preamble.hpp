// Works out what stands above the data in a text table: titles, and a header.
#pragma once

#include "io/input_file.hpp"
#include "io/row_splitter.hpp"

namespace gpulab {

struct Preamble {
  std::size_t width = 0;   // of the data
  std::size_t titles = 0;  // rows to leave out
  bool has_header = false;
};

// From the first rows of `file`, split at `separator`. Throws InputError where they could be read in two ways.
Preamble find_preamble(const std::vector<Row>& sample, Separator separator, const TableOptions& options,
                       const InputFile& file);

}  // namespace gpulab
