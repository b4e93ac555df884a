#include "harness/terminal.hpp"

#include <unistd.h>

#include <iostream>

namespace gpulab {

void show_progress(const std::string& text) {
  constexpr std::size_t width = 78;  // a line that wraps could not be erased
  if (isatty(STDERR_FILENO) != 0) std::cerr << "\r\033[K" << text.substr(0, width) << '\r' << std::flush;
}

void clear_progress() { show_progress(""); }

void print_note(const std::string& text) {
  clear_progress();
  std::cerr << "note: " << text << '\n';
}

}  // namespace gpulab
