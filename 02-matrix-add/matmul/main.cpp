#include "harness/errors.hpp"
#include "harness/program.hpp"
#include "input/matrices.hpp"

int main(int argc, char** argv) {
  gpulab::Program program("matmul", "Lesson 02: multiplies two matrices. With --size N, both are N by N.");
  std::optional<std::size_t> rows;
  std::optional<std::size_t> inner;
  std::optional<std::size_t> cols;
  std::vector<std::string> right_columns;
  matmul::Precision precision = matmul::Precision::float32;
  program.flags().count("--rows", rows, "Rows of a and of c (default 512)");
  program.flags().count("--inner", inner, "Columns of a, and rows of b (default 512)");
  program.flags().count("--cols", cols, "Columns of b and of c (default 512)");
  program.flags().choice("--precision", precision, {"float32", "half"},
                         "Of a and b; the tensor cores need half. The sums are always float32");
  program.flags().list(
      "--right-columns", "A,B", [&](const std::string& column) { right_columns.push_back(column); },
      "Columns of the second file; --columns is for the first");
  for (const char* flag : {"--rows", "--inner", "--cols"}) {
    program.flags().exclude(flag, "--size");
    program.flags().exclude(flag, "--input");
  }
  program.simulate_at(256);
  return program.run(argc, argv, [&](const gpulab::Options& options) {
    if (!options.inputs.empty()) return matmul::load(precision, right_columns, options);
    if (!right_columns.empty()) throw gpulab::InputError("--right-columns needs --input");
    const std::size_t side = options.size.value_or(512);
    return matmul::generate({rows.value_or(side), inner.value_or(side), cols.value_or(side)}, precision, options);
  });
}
