#include <algorithm>

#include "harness/memory.hpp"
#include "harness/program.hpp"
#include "harness/random.hpp"
#include "problem.hpp"

namespace {

enum class Generator : std::uint8_t { uniform, ones };

// Small enough that a lone float accumulator still gets four digits right, so that every step runs.
constexpr std::size_t default_size = 4'000'000;

// The uniform generator has only this many.
constexpr std::size_t distinct_values = 1 << 24;

// In a long input the least and the greatest value each occur many times, so a variant could lose any part of it and
// still be right. This leaves one alone, at the end, where an index that has overflowed will not find it.
void keep_extreme_for_last(reduction::Op op, std::vector<float>& values) {
  if (op == reduction::Op::min) std::ranges::replace(values, 0.0F, 0.5F);
  values.back() = op == reduction::Op::min ? 0 : 1;
}

void require_room(std::size_t n, const gpulab::Options& options) {
  gpulab::require_memory(sizeof(float) * static_cast<double>(n), "the problem", options.max_memory);
}

std::vector<float> generate(Generator generator, reduction::Op op, const gpulab::Options& options) {
  const std::size_t n = options.size.value_or(default_size);
  require_room(n, options);
  if (generator == Generator::ones) return std::vector(n, 1.0F);
  std::vector<float> values = gpulab::Random(options.seed, 0).uniform_array(n);
  if (op != reduction::Op::sum && n > distinct_values) keep_extreme_for_last(op, values);
  return values;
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
  program.simulate_at(1 << 16);
  return program.run(argc, argv, [&](const gpulab::Options& options) {
    return std::make_unique<reduction::Problem>(
        op, options.inputs.empty() ? generate(generator, op, options) : load(options));
  });
}
