#include "harness/program.hpp"
#include "input/make_problem.hpp"

int main(int argc, char** argv) {
  gpulab::Program program("convolution",
                          "Lesson 02: applies a filter to a picture. --size counts pixels. --input may be a PNG, and "
                          "--output writes one if its name ends in .png.");
  convolution::Settings settings;
  gpulab::CommandLine& flags = program.flags();
  flags.count("--rows", settings.rows, "Rows of the generated picture (default 1024)");
  flags.count("--cols", settings.cols, "Columns of the generated picture (default 1024)");
  const auto store_radius = [&](const std::string& text) {
    settings.radius = static_cast<int>(gpulab::parse_count(text, 0, convolution::greatest_radius));
  };
  flags.option("--radius", "N", store_radius, "Radius of the blur, whose side is 2N + 1 (default 3)");
  program.further_input("--filter", settings.filter_file, "Your own weights: a square table with an odd side");
  flags.exclude("--radius", "--filter");
  for (const char* rival : {"--size", "--input"}) {
    flags.exclude("--rows", rival);
    flags.exclude("--cols", rival);
  }
  program.simulate_at(1 << 18);
  return program.run(argc, argv,
                     [&](const gpulab::Options& options) { return convolution::make_problem(settings, options); });
}
