// Climbs the ladders: gives each selected variant its trial, and turns whatever happens into a Run in the record.
//
// While a variant runs, the record says that it has crashed, and that the rest were not run. If it does crash, the
// record is thus ready to be written.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "driver/record.hpp"
#include "driver/rehearsal.hpp"
#include "driver/selection.hpp"

namespace gpulab {

class Runner {
 public:
  Runner(Problem& problem, const Flags& flags, std::span<const Selection> selections, Record& record);

  // Has run_all() skip this variant, for that reason.
  void excuse(const std::string& variant, const std::string& reason);

  void run_all();

  // For --answer: gives each variant in turn a single run, until one is right. Returns its name, or nothing.
  std::optional<std::string> run_until_answered();

  // Runs the last right variant once more, so that the problem holds its answer. Returns its name, or nothing.
  std::optional<std::string> restore_a_right_answer();

  // Called before a variant's code runs.
  std::function<void(const Run&)> before_each = [](const Run& /*run*/) {};

 private:
  // A Run in the making: slots_[i] fills record_.runs[i].
  struct Slot {
    const Selection* selection;
    const Variant* variant;
    Request request;
    bool is_done = false;
    double forecast_ms = 0;
  };

  void add_slots(const Selection& selection);
  void run_backends();
  void run_backend(const Selection& selection, BackendReport& report);
  std::vector<Run> run_cpu_beside(const Selection& other);
  void run_slot(std::size_t index, bool however_slow);
  void skip_if_slow(Slot& slot, const Run& run);
  Figures try_variant(const Slot& slot, Run& run);
  Figures run_once(const Slot& slot, Run& run);
  void attempt(std::size_t index, const std::function<Figures()>& get_figures);
  void drop_other_widths(std::size_t index);

  Problem& problem_;
  const Flags& flags_;
  std::span<const Selection> selections_;
  Record& record_;
  Rehearsal rehearsal_;
  std::vector<Slot> slots_;
  std::string last_to_fail_;
};

}  // namespace gpulab
