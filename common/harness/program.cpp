#include "harness/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <new>
#include <utility>

#include "harness/crash_guard.hpp"
#include "harness/errors.hpp"
#include "harness/memory.hpp"
#include "harness/runner.hpp"
#include "harness/terminal.hpp"

namespace gpulab {
namespace {

enum ExitCode : std::uint8_t { all_right = 0, wrong_or_failed = 1, bad_usage = 2, cannot_run_here = 3 };

// A few seconds of the simulator's.
constexpr std::size_t usual_simulated_size = 1 << 16;
constexpr double most_simulated_operations = 1e8;

// The places that the user asked us to write to. Making them tries each, so a bad path fails before the long work.
class Outputs {
 public:
  Outputs(const Options& options, std::vector<std::string> inputs) : inputs_(std::move(inputs)) {
    if (!options.json.empty()) forms_.emplace_back(claim(options.json), to_json);
    if (!options.csv.empty()) forms_.emplace_back(claim(options.csv), to_csv);
    if (!options.summary.empty()) forms_.emplace_back(claim(options.summary), to_summary_line);
    if (!options.output.empty()) answer = claim(options.output);
    const bool stdout_is_taken = std::ranges::any_of(claimed_, &OutputFile::is_standard_output);
    forms_.emplace_back(stdout_is_taken ? OutputFile::standard_error() : OutputFile("-"), to_table);
  }

  std::vector<Document> render(const Record& record) const {
    std::vector<Document> documents;
    documents.reserve(forms_.size());
    for (const auto& [file, form] : forms_) documents.push_back({&file, form(record)});
    return documents;
  }

  // Where the table goes.
  const OutputFile& screen() const { return forms_.back().first; }

  std::optional<OutputFile> answer;

  // What a lesson's own flags ask for.
  struct Further {
    OutputFile file;
    Program::Needs needs;
    Program::Writer write;
  };
  void add(const std::string& path, Program::Needs needs, const Program::Writer& write) {
    further_.push_back({claim(path), needs, write});
    if (further_.back().file.is_standard_output()) forms_.back().first = OutputFile::standard_error();
  }
  bool needs_answer() const {
    return answer || std::ranges::count(further_, Program::Needs::a_right_answer, &Further::needs) > 0;
  }
  void write_further(Program::Needs now_there, const Problem& problem) const {
    for (const Further& output : further_) {
      if (output.needs == now_there) output.file.write([&](std::ostream& out) { output.write(problem, out); });
    }
  }

 private:
  OutputFile claim(const std::string& path) {
    const OutputFile file(path);
    if (std::ranges::any_of(inputs_, [&](const std::string& input) { return file.would_replace(input); })) {
      throw InputError(fmt::format("{} is an input; writing to it would destroy it", path));
    }
    if (std::ranges::count(claimed_, file) > 0) throw InputError(fmt::format("two outputs cannot both go to {}", path));
    return claimed_.emplace_back(file);
  }

  std::vector<std::string> inputs_;
  std::vector<OutputFile> claimed_;
  std::vector<Further> further_;
  std::vector<std::pair<OutputFile, std::string (*)(const Record&)>> forms_;
};

void show_answer(const Problem& problem, const std::string& variant, const Options& options, const Outputs& outputs) {
  if (options.print) {
    outputs.screen().write([&](std::ostream& out) {
      out << "\nThe input, and the answer from " << variant << ":\n";
      problem.print(out);
    });
  }
  if (outputs.answer) {
    show_progress("writing " + options.output);
    outputs.answer->write([&](std::ostream& out) { problem.write_answer(out); });
    clear_progress();
  }
  outputs.write_further(Program::Needs::a_right_answer, problem);
}

// A device that cannot hold even the input and the answer sits out. If it was asked for by name, that is an error.
void require_room(std::vector<Selection>& selections, const Problem& problem) {
  for (Selection& selection : selections) {
    if (!selection.device || selection.backend == Backend::cpu) continue;
    const auto needed = static_cast<double>((selection.own_problem ? *selection.own_problem : problem).footprint());
    const auto free_bytes = static_cast<double>(selection.device->free_memory());
    if (needed <= free_bytes) continue;
    selection.why_absent =
        fmt::format("the problem needs {} ({:.0f} bytes) on {}, but only {} is free", format_bytes(needed), needed,
                    selection.device->info().name, format_bytes(free_bytes));
    if (selection.by_name) throw InputError(selection.why_absent);
    selection.device.reset();
  }
}

int complain(const std::string& program, const std::string& message, ExitCode code) {
  clear_progress();
  std::cerr << program << ": error: " << message << '\n';
  return code;
}

}  // namespace

Program::Program(const std::string& name, const std::string& description, std::string serial_variant)
    : name_(name), serial_variant_(std::move(serial_variant)), flags_(name, description) {
  declare_flags(flags_, options_);
}

void Program::further_input(const std::string& flag, std::string& path, const std::string& help) {
  flags_.file(flag, path, help);
  further_inputs_.push_back(&path);
}

void Program::further_output(const std::string& flag, Needs needs, Writer write, const std::string& help) {
  further_outputs_.push_back({needs, std::move(write), ""});
  flags_.file(flag, further_outputs_.back().path, help);
}

std::vector<std::string> Program::input_files() const {
  std::vector<std::string> paths = options_.inputs;
  for (const std::string* path : further_inputs_) {
    if (!path->empty()) paths.push_back(*path);
  }
  return paths;
}

int Program::run(int argc, const char* const* argv, const MakeProblem& make_problem) {
  try {
    if (!flags_.parse(argc, argv)) return all_right;
    if (input_files().empty() && !options_.table.columns.empty()) throw InputError("--columns needs --input");
    if (const std::size_t named = options_.cuda_devices.size(); named > most_devices_) {
      throw InputError(
          fmt::format("--device names {} devices, and this program takes at most {}", named, most_devices_));
    }
    if (!options_.list) return run_variants(make_problem);
    std::cout << list_variants(options_);
    return all_right;
  } catch (const InputError& error) {
    return complain(name_, error.what(), bad_usage);
  } catch (const Unavailable& error) {
    return complain(name_, error.what(), cannot_run_here);
  } catch (const std::bad_alloc&) {
    return complain(name_, "the input does not fit in the memory that is free", bad_usage);
  } catch (const std::exception& error) {
    return complain(name_, error.what(), wrong_or_failed);
  }
}

// Returns the problem that the record is about. The simulator may get a smaller one, or sit out.
std::unique_ptr<Problem> Program::make_problems(const MakeProblem& make_problem,
                                                std::vector<Selection>& selections) const {
  Selection& simulator = selections.back();
  if (simulator.backend != Backend::sim || !simulator.device) return make_problem(options_);
  const bool takes_own_size = simulated_size_ && !flags_.is_given_or_ruled_out("--size");
  Options small = options_;
  if (takes_own_size) small.size = simulated_size_;
  try {
    if (selections.size() == 1) return make_problem(small);
  } catch (const InputError&) {
    if (!takes_own_size) throw;  // else the lines below find out whether that size is to blame
  }

  std::unique_ptr<Problem> problem = make_problem(options_);
  try {
    if (takes_own_size) simulator.own_problem = make_problem(small);
  } catch (const InputError& error) {
    simulator.why_absent = fmt::format("at the simulator's size of {}, {}", small.size.value_or(0), error.what());
    if (simulator.by_name) throw InputError(simulator.why_absent + "; --size sets another");
  }
  const Problem& simulated = simulator.own_problem ? *simulator.own_problem : *problem;
  const bool is_slow = simulated.size() > simulated_size_.value_or(usual_simulated_size) ||
                       simulated.work().operations > most_simulated_operations;
  if (is_slow && !simulator.by_name && simulator.why_absent.empty())
    simulator.why_absent = "this problem would take it long; --backend sim runs it anyway";
  if (!simulator.why_absent.empty()) simulator.device.reset();
  return problem;
}

int Program::run_variants(const MakeProblem& make_problem) const {
  Outputs outputs(options_, input_files());
  for (const FurtherOutput& output : further_outputs_) {
    if (!output.path.empty()) outputs.add(output.path, output.needs, output.write);
  }
  std::vector<Selection> selections = select_variants(options_);
  show_progress("preparing the input");
  const std::unique_ptr<Problem> problem = make_problems(make_problem, selections);
  require_room(selections, *problem);
  outputs.write_further(Needs::only_the_problem, *problem);

  Record record;
  record.program = name_;
  record.command_line = flags_.without_folders();
  record.serial_variant = serial_variant_;
  record.shows_lines = !options_.variants.empty();

  const bool wants_answer = options_.print || outputs.needs_answer();
  std::optional<std::string> answered_by;
  {
    CrashGuard guard;
    Runner runner(*problem, options_, selections, record, [&](const std::string& variant, const Record& if_it_crashes) {
      guard.arm(variant, outputs.render(if_it_crashes));
    });
    runner.run_all();
    if (wants_answer) answered_by = runner.restore_a_right_answer();
  }

  // The table first: if a disk is full, the figures have at least been seen.
  const std::vector<Document> documents = outputs.render(record);
  std::for_each(documents.rbegin(), documents.rend(), [](const Document& document) {
    document.file->write([&](std::ostream& out) { out << document.text; });
  });
  if (answered_by) show_answer(*problem, *answered_by, options_, outputs);
  if (wants_answer && !answered_by) print_note("no variant gave a right answer, so none is shown or written");
  return record.count(Status::wrong) + record.count(Status::failed) > 0 ? wrong_or_failed : all_right;
}

}  // namespace gpulab
