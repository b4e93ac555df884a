#include "harness/memory.hpp"
#include "harness/program.hpp"
#include "harness/random.hpp"
#include "problem.hpp"

namespace {

enum class Generator : std::uint8_t { uniform, ones };

// Small enough that a lone float accumulator still gets four digits right, so that every step runs.
constexpr std::size_t default_size = 4'000'000;

void require_room(std::size_t n, const gpulab::Options& options) {
  gpulab::require_memory(sizeof(float) * static_cast<double>(n), "the problem", options.max_memory);
}

std::vector<float> generate(Generator generator, const gpulab::Options& options) {
  const std::size_t n = options.size.value_or(default_size);
  require_room(n, options);
  return generator == Generator::ones ? std::vector(n, 1.0F) : gpulab::Random(options.seed, 0).uniform_array(n);
}

std::vector<float> load(const gpulab::Options& options) {
  gpulab::Table table = gpulab::read_table(options.only_input(), options.table);
  require_room(table.values.size(), options);
  return std::move(table.values);
}

}  // namespace

int main(int argc, char** argv) {
  gpulab::Program program("reduction", "Lesson 03: the sum, the least or the greatest of many numbers.");
  reduction::Op op = reduction::Op::sum;
  Generator generator = Generator::uniform;
  program.flags().choice("--op", op, {"sum", "min", "max"}, "The reduction (default sum)");
  program.flags().choice("--generate", generator, {"uniform", "ones"}, "Generated input (default uniform, 0 to 1)");
  program.flags().exclude("--generate", "--input");
  return program.run(argc, argv, [&](const gpulab::Options& options) {
    return std::make_unique<reduction::Problem>(op,
                                                options.inputs.empty() ? generate(generator, options) : load(options));
  });
}
