// One variant's stay on one device: its memory, its settings and its clock. Each back end derives its own.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "harness/problem.hpp"

namespace gpulab {

using Action = std::function<void()>;

// What a variant hands back. All that it did before returning is set-up, outside both clocks.
struct Plan {
  // From the input on the device to the answer on the device.
  Action compute = nullptr;
  // From host memory to host memory. Left empty, it is: copy the input in, compute, copy the answer out.
  Action end_to_end = nullptr;
};

// What the user asked of this run.
struct Request {
  std::optional<unsigned> width = std::nullopt;  // one value of --block-size, or of --threads on the CPU
  std::optional<std::size_t> max_memory = std::nullopt;
  bool by_name = false;  // named in --variant
};

// What a variant adds to the record about how it ran, such as the levels of a search.
struct Account {
  Fields result;          // further keys of `result`
  Fields details;         // and those for which the table has no room
  std::string breakdown;  // lines to go under the table
  std::vector<std::string> notes;
};

// As a float this is NaN, and as an index it is out of range: no check accepts it.
inline constexpr unsigned char poison_byte = 0xFF;

void poison(std::span<std::byte> host_array);

// How many groups of `per_group` it takes to cover `count`.
constexpr std::size_t divide_up(std::size_t count, std::size_t per_group) {
  return (count + per_group - 1) / per_group;
}

class Workspace {
 public:
  explicit Workspace(const Request& request) : request_(request) {}
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  virtual ~Workspace() = default;

  // For variants.

  // A part of the answer that host code writes.
  template <class T>
  T* host_output(std::vector<T>& array) {
    poison_before_each_run(std::as_writable_bytes(std::span(array)));
    return array.data();
  }
  // Something that a reader of the figures must know. It goes under the table and into the record.
  void note(const std::string& text);
  // For `auto`, when a method that it has set up will not run after all.
  void withdraw_notes() { notes_.clear(); }
  // Declines the problem, unless the user named this variant in order to see what happens.
  void skip_unless_named(const std::string& reason) const;

  // Says that a better algorithm spares this variant most of Problem::work(). So the device's limit for that work says
  // nothing about it, and its time is forecast from the problem's size.
  void avoid_most_work() { avoids_most_work_ = true; }

  // For a problem that judges some variants by a rule of their own: `check` then takes the place of Problem::check().
  void check_with(Action check) { own_check_ = std::move(check); }

  // `give` is called once the variant has passed. Keeping what it needs must not slow a run that is being timed.
  void account_with(std::function<Account(bool was_timed)> give) { give_account_ = std::move(give); }
  // For `auto`: names the method that the last run used. `ask` is called once the variant has passed, outside the
  // clocks, so it may fetch a choice that the device made.
  void say_picked(std::function<std::string()> ask) { ask_picked_ = std::move(ask); }
  void say_picked(const std::string& method) {
    say_picked([method] { return method; });
  }
  bool is_being_timed() const { return is_being_timed_; }

  // For the harness. The defaults are right for the CPU, which works on the problem's own arrays.

  virtual bool has_own_memory() const { return false; }
  virtual void upload() {}
  virtual void download() {}
  virtual void poison_device_inputs() {}
  virtual void poison_device_outputs() {}
  void poison_host_outputs();
  virtual void poison_host_copies_of_outputs() {}
  virtual void collect_host_outputs() {}
  // Managed memory stays where it was last used, so a run would otherwise find its input on the device already.
  virtual void return_managed_memory() {}
  virtual void check_guards() {}
  // Returns when the device is idle, and throws if anything went wrong on it.
  virtual void wait() {}
  virtual void flush_cache() = 0;
  virtual double time_ms(const Action& action) = 0;
  // By the host's clock, for an action that waits for the device.
  virtual double time_on_host_ms(const Action& action);
  // Both clocks are then a model's, and would give the same in every sample.
  virtual bool has_estimated_clocks() const { return false; }

  void check(const Problem& problem) const { own_check_ ? own_check_() : problem.check(); }
  void set_being_timed(bool is_timed) { is_being_timed_ = is_timed; }
  Account account(bool was_timed) const;
  const Request& request() const { return request_; }
  bool avoids_most_work() const { return avoids_most_work_; }
  // Empty if the variant never asked for its block size or thread count, which means that its shape is fixed.
  std::optional<unsigned> width_used() const { return width_used_; }

 protected:
  unsigned choose_width(unsigned preferred);
  void poison_before_each_run(std::span<std::byte> host_array) { host_outputs_.push_back(host_array); }

 private:
  Request request_;
  std::vector<std::span<std::byte>> host_outputs_;
  std::vector<std::string> notes_;
  std::optional<unsigned> width_used_;
  Action own_check_;
  std::function<Account(bool)> give_account_;
  std::function<std::string()> ask_picked_;
  bool avoids_most_work_ = false;
  bool is_being_timed_ = false;
};

// The time that `action` takes by the host's steady clock.
double host_time_ms(const Action& action);

}  // namespace gpulab
