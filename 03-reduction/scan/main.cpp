#include "harness/program.hpp"
#include "input/numbers.hpp"
#include "problem.hpp"

int main(int argc, char** argv) {
  gpulab::Program program("scan", "Lesson 03: the running totals of many whole numbers.");
  bool exclusive = false;
  program.flags().flag("--exclusive", exclusive, "Leave each number out of its own total, so that the first is 0");
  program.simulate_at(1 << 17);
  return program.run(argc, argv, [&](const gpulab::Options& options) {
    return std::make_unique<scan::Problem>(options.inputs.empty() ? scan::generate(options) : scan::load(options),
                                           exclusive);
  });
}
