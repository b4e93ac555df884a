// From a lesson's main() to its exit code: the flags, the problem, each variant's trial, and the record.
#include "harness/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <new>
#include <utility>

#include "driver/last_words.hpp"
#include "driver/outputs.hpp"
#include "driver/runner.hpp"
#include "driver/sweep.hpp"
#include "harness/errors.hpp"
#include "harness/terminal.hpp"

namespace gpulab {
namespace {

enum ExitCode : std::uint8_t { all_right = 0, wrong_or_failed = 1, bad_usage = 2, cannot_run_here = 3 };

int complain(const std::string& program, const std::string& message, ExitCode code) {
  clear_progress();
  std::cerr << program << ": error: " << message << '\n';
  return code;
}

void require_consistent_flags(const Invocation& invocation) {
  const Flags& flags = invocation.flags;
  if (invocation.input_files().empty() && !flags.table.columns.empty()) throw InputError("--columns needs --input");
  if (flags.cuda_devices.size() > invocation.most_devices) {
    throw InputError(fmt::format("--device names {} devices, and this program takes at most {}",
                                 flags.cuda_devices.size(), invocation.most_devices));
  }
  if (flags.sweep_seconds && !flags.sweep) throw InputError("--sweep-time needs --sweep");
}

Record start_record(const Invocation& invocation) {
  Record record;
  record.program = invocation.program;
  record.command_line = invocation.command_line.without_folders();
  record.label = invocation.flags.label;
  record.cache = invocation.flags.cache;
  record.serial_variant = invocation.serial_variant;
  record.shows_lines = !invocation.flags.variants.empty();
  return record;
}

// True if all that ran was right.
bool run_once(const Invocation& invocation) {
  const Outputs outputs(invocation);
  std::vector<Selection> selections = select_variants(invocation.flags);
  show_progress("preparing the input");
  const std::unique_ptr<Problem> problem = make_problems(invocation, selections);
  outputs.write_further(Program::Needs::only_the_problem, *problem);

  Record record = start_record(invocation);
  std::optional<std::string> answered_by;
  {
    Runner runner(*problem, invocation.flags, selections, record);
    LastWords last_words(LastWords::On::crash, [&](bool /*has_crashed*/) { outputs.write(record); });
    runner.before_each = [&](const Run& run) { last_words.blame(run.variant); };
    if (invocation.flags.answer) {
      answered_by = runner.run_until_answered();
    } else {
      runner.run_all();
      if (outputs.needs_answer()) answered_by = runner.restore_a_right_answer();
    }
  }
  if (answered_by) problem->require_accurate_answer();

  outputs.write(record);
  for (const Selection& selection : selections) {
    if (selection.device) outputs.write_explanation(*selection.device);
  }
  if (answered_by) outputs.show_answer(*problem, *answered_by);
  if (outputs.needs_answer() && !answered_by) print_note("no variant gave a right answer, so none is shown or written");
  const bool is_right = record.count(Status::wrong) + record.count(Status::failed) == 0;
  if (invocation.flags.answer && is_right && !answered_by) throw Unavailable("every device declined this problem");
  return is_right;
}

}  // namespace

std::vector<std::string> Invocation::input_files() const {
  std::vector<std::string> paths = flags.inputs;
  for (const std::string* path : further_inputs) {
    if (!path->empty()) paths.push_back(*path);
  }
  return paths;
}

Program::Program(const std::string& name, const std::string& description, std::string serial_variant)
    : invocation_(std::make_unique<Invocation>(name, description)) {
  invocation_->serial_variant = std::move(serial_variant);
  declare_flags(flags(), invocation_->flags, std::ranges::count(cpu_ladder(), auto_name, &Variant::name) > 0);
}

Program::~Program() = default;

CommandLine& Program::flags() { return invocation_->command_line; }

void Program::simulate_at(std::size_t size) { invocation_->simulated_size = size; }

void Program::allow_devices(std::size_t most) { invocation_->most_devices = most; }

void Program::further_input(const std::string& flag, std::string& path, const std::string& help) {
  flags().file(flag, path, help);
  invocation_->further_inputs.push_back(&path);
}

void Program::further_output(const std::string& flag, Needs needs, Writer write, const std::string& help) {
  invocation_->further_outputs.push_back({needs, std::move(write), ""});
  flags().file(flag, invocation_->further_outputs.back().path, help);
}

int Program::run(int argc, const char* const* argv, const MakeProblem& make_problem) {
  Invocation& invocation = *invocation_;
  invocation.make_problem = make_problem;
  try {
    if (!flags().parse(argc, argv)) return all_right;
    require_consistent_flags(invocation);
    if (invocation.flags.list) {
      std::cout << list_variants(invocation.flags);
      return all_right;
    }
    const bool is_right =
        invocation.flags.sweep ? run_sweep(invocation, start_record(invocation)) : run_once(invocation);
    return is_right ? all_right : wrong_or_failed;
  } catch (const InputError& error) {
    return complain(invocation.program, error.what(), bad_usage);
  } catch (const Unavailable& error) {
    return complain(invocation.program, error.what(), cannot_run_here);
  } catch (const std::bad_alloc&) {
    return complain(invocation.program, "the input does not fit in the memory that is free", bad_usage);
  } catch (const std::exception& error) {
    return complain(invocation.program, error.what(), wrong_or_failed);
  }
}

}  // namespace gpulab
