// printf, in kernels and on the host. The linker sends the program's calls here first (--wrap).
#pragma once

namespace gpulab::sim {

// As on a GPU, what kernels print appears only when the host next waits for the device.
void flush_device_output();
// A kernel that never ends never shows it.
void drop_device_output();
// If the program ends first, it never does.
void report_lost_output();

}  // namespace gpulab::sim
