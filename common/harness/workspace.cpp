#include "harness/workspace.hpp"

#include <algorithm>
#include <chrono>

#include "harness/errors.hpp"

namespace gpulab {

void Workspace::note(const std::string& text) {
  if (std::ranges::find(notes_, text) == notes_.end()) notes_.push_back(text);
}

void Workspace::skip_unless_named(const std::string& reason) const {
  if (!request_.by_name) throw Skip(reason + "; --variant runs it anyway");
}

Account Workspace::account(bool was_timed) const {
  Account account = give_account_ ? give_account_(was_timed) : Account{};
  account.notes.insert(account.notes.begin(), notes_.begin(), notes_.end());
  if (ask_picked_) {
    const std::string method = ask_picked_();
    account.details.emplace_back("picked", method);
    account.notes.insert(account.notes.begin(), "picked " + method);
  }
  return account;
}

void Workspace::poison_host_outputs() {
  for (const std::span<std::byte> output : host_outputs_) poison(output);
}

void poison(std::span<std::byte> host_array) {
  // In parallel: one core takes longer over a gigabyte than the run that follows.
  constexpr std::size_t piece = 1 << 22;
#pragma omp parallel for if (host_array.size() > 8 * piece)
  for (std::size_t first = 0; first < host_array.size(); first += piece) {
    std::ranges::fill(host_array.subspan(first, std::min(piece, host_array.size() - first)), std::byte{poison_byte});
  }
}

unsigned Workspace::choose_width(unsigned preferred) {
  width_used_ = request_.width.value_or(preferred);
  return *width_used_;
}

double Workspace::time_on_host_ms(const Action& action) { return host_time_ms(action); }

double host_time_ms(const Action& action) {
  const auto start = std::chrono::steady_clock::now();
  action();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace gpulab
