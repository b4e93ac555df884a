#include "driver/outputs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/terminal.hpp"

namespace gpulab {

Outputs::Outputs(const Invocation& invocation)
    : invocation_(invocation),
      json_(claim(invocation.flags.json)),
      csv_(claim(invocation.flags.csv)),
      summary_(claim(invocation.flags.summary)),
      explanation_(claim(invocation.flags.explain)) {
  std::list<FurtherOutput> wanted = invocation.further_outputs;
  wanted.push_front({Program::Needs::a_right_answer, &Problem::write_answer, invocation.flags.output});
  for (const FurtherOutput& output : wanted) {
    if (const std::optional<OutputFile> file = claim(output.path)) further_.emplace_back(*file, output);
  }
}

// An empty path asks for nothing.
std::optional<OutputFile> Outputs::claim(const std::string& path) {
  if (path.empty()) return std::nullopt;
  const OutputFile file(path);
  std::vector<std::string> inputs = invocation_.input_files();
  inputs.push_back(invocation_.flags.gpu);
  for (const std::string& input : inputs) {
    if (file.would_replace(input))
      throw InputError(fmt::format("{} is an input; writing to it would destroy it", path));
  }
  if (std::ranges::count(claimed_, file) > 0) throw InputError(fmt::format("two outputs cannot both go to {}", path));
  if (file.is_standard_output()) screen_ = OutputFile::standard_error();
  return claimed_.emplace_back(file);
}

void Outputs::write_explanation(const Device& device) const {
  if (!explanation_) return;
  if (const std::optional<std::string> page = device.explanation())
    explanation_->write([&](std::ostream& out) { out << *page; });
}

void Outputs::write_further(Program::Needs now_there, const Problem& problem) const {
  for (const auto& further : further_) {
    if (further.second.needs != now_there) continue;
    if (!further.first.is_standard_output()) show_progress("writing " + further.second.path);
    further.first.write([&](std::ostream& out) { further.second.write(problem, out); });
    clear_progress();
  }
}

bool Outputs::writes_answer() const {
  const auto needs_it = [](const auto& further) { return further.second.needs == Program::Needs::a_right_answer; };
  return std::ranges::any_of(further_, needs_it);
}

// An answer that is asked for, and goes to no file, is shown.
bool Outputs::prints_answer() const {
  return invocation_.flags.print || (invocation_.flags.answer && !writes_answer());
}

void Outputs::show_answer(const Problem& problem, const std::string& variant) const {
  if (prints_answer()) {
    screen_.write([&](std::ostream& out) {
      out << "\nThe input, and the answer from " << variant << ":\n";
      problem.print(out);
    });
  }
  write_further(Program::Needs::a_right_answer, problem);
}

}  // namespace gpulab
