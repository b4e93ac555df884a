#include "driver/flags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "harness/errors.hpp"

namespace gpulab {
namespace {

constexpr std::array backend_names{"cpu", "cuda", "opencl", "sim"};

// Far above any real value, and far below what would overflow or exhaust the system.
constexpr unsigned widest_block = 1U << 20;
constexpr unsigned most_threads = 1024;
constexpr unsigned last_device = 1023;

CommandLine::Reader append_width(std::vector<unsigned>& widths, unsigned most) {
  return [&widths, most](const std::string& text) {
    const auto width = static_cast<unsigned>(parse_count(text, 1, most));
    if (std::ranges::count(widths, width) == 0) widths.push_back(width);
  };
}

unsigned parse_device(const std::string& text) { return static_cast<unsigned>(parse_count(text, 0, last_device)); }

void declare_input_flags(CommandLine& flags, Flags& options) {
  flags.heading("Input");
  flags.count("--size", options.size, "Size of the generated input: 16777216, 2^24 and 16M are the same");
  const auto store_seed = [&options](const std::string& text) { options.seed = parse_count(text, 0); };
  flags.option("--seed", "N", store_seed, "Seed of the generated input (default 1)");
  flags.files("--input", options.inputs, "Your own data in place of generated input");
  flags.exclude("--size", "--input");

  TableOptions& table = options.table;
  const auto append_column = [&table](const std::string& text) { table.columns.push_back(text); };
  flags.list("--columns", "A,B", append_column, "Columns of --input, by number (0,1,4-7) or by name");
  flags.choice("--separator", table.separator, {"auto", "comma", "semicolon", "tab", "space", "none"}, "Between cells");
  flags.choice("--decimal", table.decimal, {"auto", "point", "comma"}, "The decimal mark");
  flags.choice("--header", table.header, {"auto", "yes", "no"}, "Whether the first row names the columns");
  const auto store_skip = [&table](const std::string& text) { table.skip_lines = parse_count(text, 0); };
  flags.option("--skip-lines", "N", store_skip, "The first N lines are titles, and no others are");
  flags.choice("--comments", table.comments, {"auto", "yes", "no"}, "Whether # and % start a comment");
  flags.choice("--totals", table.totals, {"auto", "yes", "no"}, "Whether the table has rows of totals to leave out");
  flags.choice("--percent", table.percent, {"auto", "points", "fraction"}, "Whether 12% is 12 or 0.12");
}

void declare_run_flags(CommandLine& flags, Flags& options) {
  flags.heading("What runs");
  flags.flag("--list", options.list, "List the variants, each with its tier and its idea");
  const auto append_backend = [&options](const std::string& text) { options.backends.push_back(parse_backend(text)); };
  flags.list("--backend", "A,B", append_backend, "Only these back ends: cpu, cuda, opencl, sim");
  const auto append_variant = [&options](const std::string& text) {
    // A variant's function has underscores where its name has dashes.
    std::ranges::replace(options.variants.emplace_back(text), '_', '-');
  };
  flags.list("--variant", "A,B", append_variant, "Only these variants, however slow, named as --list names them");
  const auto append_device = [&options](const std::string& text) {
    options.cuda_devices.push_back(parse_device(text));
  };
  flags.list("--device", "N", append_device, "CUDA device (default 0), or A,B for a lesson that uses several");
  const auto store_device = [&options](const std::string& text) { options.opencl_device = parse_device(text); };
  flags.option("--opencl-device", "N", store_device, "OpenCL device (default: the best GPU)");
  flags.file("--gpu", options.gpu, "The GPU that the simulator stands in for (default h100)", "NAME|FILE");
  flags.list("--block-size", "N,...", append_width(options.block_sizes, widest_block), "GPU block sizes to try");
  flags.list("--threads", "N,...", append_width(options.threads, most_threads), "CPU thread counts to try");
  const auto store_cap = [&options](const std::string& text) {
    options.max_memory = options.table.max_memory = parse_count(text);
  };
  flags.option("--max-memory", "N", store_cap, "Cap on the bytes for reading, and for a variant's arrays: 512M, 2G");
  flags.choice("--cache", options.cache, {"cold", "warm"},
               "Empty the caches before each sample (default), or fill them");
  flags.count("--repeat", options.repeat, "Exactly this many timed samples (default: until the median settles)");
  flags.flag("--no-timing", options.no_timing, "Check each variant once and time nothing: for sanitizers");
  flags.exclude("--repeat", "--no-timing");
}

void declare_output_flags(CommandLine& flags, Flags& options) {
  flags.heading("Output (- is standard output)");
  flags.flag("--print", options.print, "Show the input and the answer, shortened where long");
  flags.file("--output", options.output, "Write the full answer as CSV");
  flags.file("--json", options.json, "Write the record as JSON");
  flags.file("--csv", options.csv, "Write the record as CSV");
  flags.file("--summary", options.summary, "Write one line: the verdicts and each back end's best time");
  flags.file("--explain", options.explain, "Write a page of HTML with pictures of what each sim/ variant does");
  const auto store_label = [&options](const std::string& text) { options.label = text; };
  flags.option("--label", "TEXT", store_label, "What a report calls this machine (default: its GPU or its CPU)");
}

void declare_answer_flag(CommandLine& flags, Flags& options) {
  flags.heading("Just the answer");
  flags.flag("--answer", options.answer, "Run only the variant auto, on the best device, once; --output writes it");
  for (const char* rival : {"--variant", "--repeat", "--sweep", "--block-size", "--explain", "--gpu"})
    flags.exclude("--answer", rival);
}

void declare_sweep_flags(CommandLine& flags, Flags& options) {
  constexpr double day = 86'400;
  flags.heading("When is the GPU worth it?");
  flags.flag("--sweep", options.sweep, "Run ever larger sizes, up to --size, and say from which the GPU wins");
  flags.amount("--sweep-time", "SECONDS", options.sweep_seconds, "Its time budget (default 60)", 0, day);
  for (const char* rival : {"--no-timing", "--print", "--output", "--explain"}) flags.exclude("--sweep", rival);
}

}  // namespace

std::string name_of(Backend backend) { return backend_names.at(static_cast<std::size_t>(backend)); }

Backend parse_backend(const std::string& name) {
  const auto index = static_cast<std::size_t>(std::ranges::find(backend_names, name) - backend_names.begin());
  if (index == backend_names.size())
    throw InputError(fmt::format("'{}' is not a back end: cpu, cuda, opencl, sim", name));
  return static_cast<Backend>(index);
}

const std::string& Options::only_input() const {
  if (inputs.size() != 1) throw InputError(fmt::format("this program takes one --input, not {}", inputs.size()));
  return inputs.front();
}

void declare_flags(CommandLine& flags, Flags& options, bool has_auto) {
  declare_input_flags(flags, options);
  declare_run_flags(flags, options);
  declare_output_flags(flags, options);
  declare_sweep_flags(flags, options);
  if (has_auto) declare_answer_flag(flags, options);
  flags.heading("This lesson");
}

}  // namespace gpulab
