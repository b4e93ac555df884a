#include <numeric>

#include "harness/program.hpp"
#include "problem.hpp"

int main(int argc, char** argv) {
  gpulab::Program program("planted", "Variants that are wrong on purpose.", "cpu/right");
  return program.run(argc, argv, [](const gpulab::Options& options) {
    if (!options.inputs.empty()) {
      return std::make_unique<planted::Problem>(gpulab::read_table(options.only_input(), options.table).values);
    }
    std::vector<float> counting(options.size.value_or(1000));
    std::iota(counting.begin(), counting.end(), 1.0F);
    return std::make_unique<planted::Problem>(std::move(counting));
  });
}
