#include "harness/errors.hpp"
#include "harness/program.hpp"
#include "problem.hpp"

int main(int argc, char** argv) {
  gpulab::Program program("launch-cost", "Lesson 01: what it costs to ask the GPU for anything at all.",
                          "cpu/host-function");
  program.simulate_at(1000);
  return program.run(argc, argv, [](const gpulab::Options& options) {
    if (!options.inputs.empty()) throw gpulab::InputError("launch-cost reads no --input; --size sets the additions");
    return std::make_unique<launch_cost::Problem>(options.size.value_or(1'000'000));
  });
}
