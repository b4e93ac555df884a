#include "simulate.hpp"

#include <sstream>

namespace gpulab::testing {

std::set<std::string> reported(const Outcome& outcome, const std::string& severity) {
  std::set<std::string> findings;
  std::istringstream lines(outcome.err);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t number = line.find(".cu:") + 4;
    const std::size_t end = line.find(": " + severity + ": ");
    const std::size_t kind = line.rfind('[') + 1;
    if (end != std::string::npos && line.ends_with(']'))
      findings.insert(line.substr(number, end - number) + ' ' + line.substr(kind, line.size() - kind - 1));
  }
  return findings;
}

Outcome simulate(const std::string& text, const Arguments& flags) {
  const TemporaryFolder folder;
  return run(Arguments{folder.write("test.cu", text)} + flags);
}

Outcome simulate_kernel(const std::string& launch, const std::string& body, const Arguments& flags) {
  return simulate("__global__ void k(int* data) { const unsigned t = threadIdx.x;" + body + "}\n" +
                      "int main() { int* data; cudaMalloc(&data, 4096); cudaMemset(data, 0, 4096); k<<<" + launch +
                      ">>>(data); cudaFree(data); }",
                  flags);
}

void expect_clean(const Outcome& outcome) { EXPECT_EQ(outcome.exit_code, 0) << outcome.out << outcome.err; }

void expect_findings(const Outcome& outcome, const std::set<std::string>& findings) {
  EXPECT_EQ(outcome.exit_code, 1) << outcome.err;
  EXPECT_EQ(reported(outcome), findings) << outcome.err;
}

}  // namespace gpulab::testing
