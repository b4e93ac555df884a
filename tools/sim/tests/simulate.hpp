// Runs `gpulab sim` on a program, and reads its findings.
#pragma once

#include <set>
#include <string>

#include "testing/program.hpp"

namespace gpulab::testing {

// Each as "LINE kind": "12 race". `severity` is "error" or "note".
std::set<std::string> reported(const Outcome& outcome, const std::string& severity = "error");

// The text is saved as test.cu. It starts with a line break, so its first line is line 2.
Outcome simulate(const std::string& text, const Arguments& flags = {});

// A program with one kernel, `k(int* data)`, whose body starts on line 2. The 1,024 ints of data start as zeros.
Outcome simulate_kernel(const std::string& launch, const std::string& body, const Arguments& flags = {});

void expect_clean(const Outcome& outcome);
void expect_findings(const Outcome& outcome, const std::set<std::string>& findings);

}  // namespace gpulab::testing
