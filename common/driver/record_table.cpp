// The record as people read it: a table that fits 80 columns, and a summary in one line.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <utility>

#include "driver/estimate_table.hpp"
#include "driver/record.hpp"
#include "driver/sweep_record.hpp"
#include "driver/table_text.hpp"

namespace gpulab {
namespace {

// Each is the row of a run that was right.
using RowOf = std::string (*)(const Run&, const Record&);

std::string counted_rows(const Run& run, const Record& record) {
  std::string text = count_row(record.label_of(run), total_of(run.seen.kernels));
  if (!record.shows_lines) return text;
  for (const KernelCounts& kernel : run.seen.kernels) {
    text += count_row(' ' + kernel.name, kernel) + count_rows_by_line(kernel);
    if (run.end_to_end)
      text +=
          wrap_line("  estimate:", fmt::format("{} ms in all; {}", three_digits(kernel.estimated_ms), kernel.bound_by));
  }
  return text;
}

std::string measured_row(const Run& run, const Record& record) {
  const std::string name = name_cell(record.label_of(run));
  if (!run.compute && !run.end_to_end) return name + " ok\n";

  const std::optional<double> share = record.share_of_limit(run);
  const bool has_spread = run.compute && run.compute->samples.size() > 1;
  return fmt::format("{}{:>10}{:>4}{:>10}{:>8}{:>7}{:>8}{:>8}\n", name, time_cell(run.compute),
                     has_spread ? fmt::format("{:.0f}%", 100 * run.compute->spread()) : "-", time_cell(run.end_to_end),
                     short_figure(run.rate ? std::optional(run.rate->value) : std::nullopt, ""),
                     share ? fmt::format("{:.1f}%", 100 * *share) : "-",
                     short_figure(speedup(run, record.serial_run_beside(run.backend)), "x"),
                     short_figure(speedup(run, record.best_cpu_run_beside(run.backend)), "x"));
}

enum class Show : std::uint8_t { all, only_right };

std::string rows(const Record& record, Backend backend, RowOf row_of, Show show = Show::all) {
  std::string text;
  Tier tier = Tier::core;
  for (const Run& run : record.runs) {
    if (run.backend != backend || (show == Show::only_right && run.status != Status::ok)) continue;
    if (std::exchange(tier, run.tier) != run.tier) text += fmt::format("  -- {} --\n", name_of(tier));
    text += run.status == Status::ok
                ? row_of(run, record)
                : wrap_line(name_cell(record.label_of(run)), name_of(run.status) + ": " + run.reason);
  }
  return text;
}

std::string backend_section(const Record& record, const BackendReport& report) {
  const Backend backend = report.backend;
  const bool has_times = record.fastest(backend, &Run::end_to_end) != nullptr;
  std::string heading = backend_heading(report, has_times);
  if (!report.device) return heading;
  if (!report.is_imitation()) return heading + rows(record, backend, measured_row);
  if (!has_times) return heading + count_titles("variant") + rows(record, backend, counted_rows);
  return heading + estimate_titles() + measured_rows_beside(backend, record) + rows(record, backend, estimated_row) +
         '\n' + count_titles("variant") + rows(record, backend, counted_rows, Show::only_right);
}

std::string column_titles(const Record& record) {
  if (std::ranges::none_of(record.runs, [](const Run& run) { return run.end_to_end.has_value(); })) return "";
  const auto is_measured = [&](const Run& run) { return run.end_to_end && !record.is_estimated(run); };
  if (std::ranges::none_of(record.runs, is_measured)) return cache_heading(record.cache);
  const auto rated = std::ranges::find_if(record.runs, [](const Run& run) { return run.rate.has_value(); });
  const std::string unit = rated == record.runs.end() ? "" : rated->rate.value_or(Rate{}).unit;
  return cache_heading(record.cache) +
         fmt::format("\n{:{}}{:>9}{:>14}{:>9}{:>7}{:>16}\n", "", name_width, "compute", "end to end", "", "of",
                     "speed-up over") +
         fmt::format("{:{}}{:>9}{:>5}{:>9}{:>9}{:>7}{:>7}{:>9}\n", "variant", name_width, "ms", "+/-", "ms", unit,
                     "limit", "serial", "best CPU");
}

// Unless variants are named, the notes on single lines are cut down to those that explain a core step's speed.
std::vector<std::string> notes_to_show(const Run& run, const Record& record) {
  std::vector<std::string> notes = run.account.notes;
  for (const LineNote& note : run.seen.notes) {
    if (record.shows_lines) {
      notes.push_back(note.place + ": " + note.text);
    } else if (note.is_about_speed && run.tier == Tier::core) {
      notes.push_back(note.text + "; --variant NAME shows the lines");
    }
  }
  return notes;
}

bool is_noisy(const Run& run) {
  return (run.compute && run.compute->is_noisy()) || (run.end_to_end && run.end_to_end->is_noisy());
}

std::string footnotes(const Record& record) {
  std::map<std::string, std::vector<std::string>> variants_by_note;
  bool any_noisy = false;
  for (const Run& run : record.runs) {
    for (const Run* shown : {&run, record.serial_run_beside(run.backend), record.best_cpu_run_beside(run.backend)})
      any_noisy |= shown != nullptr && is_noisy(*shown);
    for (const std::string& note : notes_to_show(run, record)) {
      std::vector<std::string>& variants = variants_by_note[note];
      if (std::ranges::count(variants, run.variant) == 0) variants.push_back(run.variant);
    }
  }
  std::string text = any_noisy ? "~ noisy: the samples spread by more than 5% around this median\n" : "";
  for (const auto& [note, variants] : variants_by_note) {
    text += wrap_line("*", fmt::format("{}: {}", fmt::join(variants, ", "), note));
  }
  return text;
}

// Whether the device was worth it, with and without the transfers.
std::string comparison(const Record& record, Backend backend) {
  const auto against_cpu = [&](Clock clock) -> std::string {
    const std::optional<Match> match = record.against_best_cpu(backend, clock);
    if (!match) return "";
    if (match->verdict == Verdict::level) return name_of(match->verdict);
    return fmt::format("{}x {}", three_digits(std::max(match->speedup, 1 / match->speedup)), name_of(match->verdict));
  };
  const std::string computing = against_cpu(&Run::compute);
  if (computing.empty()) return "";
  return wrap_line("", fmt::format("Best {} against best cpu{}: {} computing, {} end to end.", name_of(backend),
                                   record.report_of(backend).is_imitation() ? ", as an estimate" : "", computing,
                                   against_cpu(&Run::end_to_end)));
}

std::string verdicts(const Record& record) {
  std::string text = fmt::format("{} ok", record.count(Status::ok));
  for (const Status status : {Status::wrong, Status::failed, Status::skipped}) {
    // A back end that is absent has said so once. Its variants are not counted as well.
    const auto count = std::ranges::count_if(
        record.runs, [&](const Run& run) { return run.status == status && record.report_of(run.backend).device; });
    if (count > 0) text += fmt::format(", {} {}", count, name_of(status));
  }
  return text;
}

struct ValueText {
  std::string operator()(const std::vector<std::uint64_t>& list) const {
    return fmt::format("[{}]", fmt::join(list, " "));
  }
  std::string operator()(double number) const { return fmt::format("{:.10g}", number); }
  std::string operator()(const auto& value) const { return fmt::format("{}", value); }
};

}  // namespace

std::string to_text(const Fields& fields) {
  std::string text;
  for (const auto& [key, value] : fields) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", key, std::visit(ValueText{}, value));
  }
  return text;
}

std::string to_table(const Record& record) {
  std::string text = wrap_line(record.program + ':', to_text(record.problem)) + column_titles(record);
  for (const BackendReport& report : record.backends) text += backend_section(record, report);
  for (const Run& run : record.runs) {
    if (!run.account.breakdown.empty()) text += fmt::format("\n{}:\n{}", record.label_of(run), run.account.breakdown);
  }
  text += '\n' + footnotes(record);
  for (const BackendReport& report : record.backends) text += comparison(record, report.backend);

  const Run* last_right = nullptr;
  for (const Run& run : record.runs) {
    if (record.can_answer(run)) last_right = &run;
  }
  if (last_right != nullptr && !last_right->result.empty())
    text += wrap_line("Result of " + last_right->variant + ':', to_text(last_right->result));
  return text + "Checked: " + verdicts(record) + ".\n";
}

std::string to_summary_line(const Record& record) {
  std::string line = fmt::format("{:<12}{:<17}", record.program, verdicts(record));
  for (const BackendReport& report : record.backends) {
    const Run* best = record.fastest(report.backend);
    if (best == nullptr || !best->compute || !report.device) continue;
    line +=
        fmt::format(" {:<15}", fmt::format("{} {} ms", backend_label(report), three_digits(best->compute->median())));
    if (report.own_problem) line += " at size " + size_text(report.own_problem->size);
  }
  return line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
}

}  // namespace gpulab
