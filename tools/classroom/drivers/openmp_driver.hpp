// Runs an OpenMP exercise's function on one input, under the watcher or on the CPU's real threads.
#pragma once

#include <omp.h>

#include "case_files.hpp"

// Only the watcher defines these.
extern "C" {
[[gnu::weak]] void gpulab_watch_array(const char* name, const void* first, std::size_t bytes, std::size_t margin);
[[gnu::weak]] void gpulab_watch(gpulab::driver::Entry entry, void** pointers);
}

namespace gpulab::driver {

// Around each array lies room that belongs to nothing else, so that a stray index can be told for what it is.
inline constexpr std::size_t margin = 1 << 16;

inline void copy_in(const Arguments& arguments, void** pointers) {
  for (int i = 0; i < arguments.count; ++i) std::memcpy(pointers[i], arguments.all[i].data, arguments.all[i].bytes);
}

inline int run(Entry entry, bool is_timed) {
  const Arguments arguments;
  static void* pointers[most_arguments];
  for (int i = 0; i < arguments.count; ++i) {
    const Argument& argument = arguments.all[i];
    char* const room = static_cast<char*>(std::calloc(argument.bytes + 2 * margin, 1));
    pointers[i] = room + margin;
    if (gpulab_watch_array != nullptr) gpulab_watch_array(argument.name, pointers[i], argument.bytes, margin);
  }

  for (int run = 0; is_timed && run <= timed_runs; ++run) {
    copy_in(arguments, pointers);
    const double start = omp_get_wtime();
    entry(pointers);
    if (run > 0) note_time(1000 * (omp_get_wtime() - start));  // the first is a warm-up
  }
  copy_in(arguments, pointers);
  gpulab_watch != nullptr ? gpulab_watch(entry, pointers) : entry(pointers);
  for (int i = 0; i < arguments.count; ++i) std::memcpy(arguments.all[i].data, pointers[i], arguments.all[i].bytes);
  arguments.write_answer();
  return 0;
}

}  // namespace gpulab::driver
