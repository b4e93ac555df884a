// Messages for the person at the terminal. All go to standard error, so that standard output can hold a record.
#pragma once

#include <string>

namespace gpulab {

// Replaces the progress line. Where standard error is not a terminal, there is none.
void show_progress(const std::string& text);
void clear_progress();

// Something that the user should know, such as a column that was left out.
void print_note(const std::string& text);

}  // namespace gpulab
