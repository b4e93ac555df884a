// The places that the user asked us to write to. Making them tries each, so a bad path fails before the long work.
#pragma once

#include <exception>
#include <ostream>

#include "driver/invocation.hpp"
#include "driver/sweep_record.hpp"
#include "harness/errors.hpp"
#include "io/output_file.hpp"

namespace gpulab {

class Outputs {
 public:
  explicit Outputs(const Invocation& invocation);

  // Takes a Record or a SweepRecord.
  template <class AnyRecord>
  void write(const AnyRecord& record) const {
    // A full disk must not cost the table, nor a closed pipe the record. The table comes last, as that pipe can kill
    // us.
    std::exception_ptr failure;
    const auto write_form = [&](const std::optional<OutputFile>& file, std::string (*form)(const AnyRecord&)) {
      try {
        if (file) file->write([&](std::ostream& out) { out << form(record); });
      } catch (const InputError&) {
        failure = std::current_exception();
      }
    };
    write_form(json_, to_json);
    write_form(csv_, to_csv);
    write_form(summary_, to_summary_line);
    write_form(screen_, to_table);
    if (failure) std::rethrow_exception(failure);
  }

  // --explain
  void write_explanation(const Device& device) const;

  // What a lesson's own flags ask for.
  void write_further(Program::Needs now_there, const Problem& problem) const;

  bool needs_answer() const { return prints_answer() || writes_answer(); }
  // --print, --output, and the further outputs that need an answer.
  void show_answer(const Problem& problem, const std::string& variant) const;

 private:
  std::optional<OutputFile> claim(const std::string& path);
  bool prints_answer() const;
  bool writes_answer() const;

  const Invocation& invocation_;
  std::vector<OutputFile> claimed_;
  OutputFile screen_{"-"};  // where the table goes
  std::optional<OutputFile> json_;
  std::optional<OutputFile> csv_;
  std::optional<OutputFile> summary_;
  std::optional<OutputFile> explanation_;
  std::vector<std::pair<OutputFile, FurtherOutput>> further_;  // --output too
};

}  // namespace gpulab
