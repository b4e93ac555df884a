// When a variant crashes the process, names it and still writes the record.
//
// A signal handler may not allocate or format, so the texts are made before the variant runs and only written after.
// OpenCL on a CPU needs this too: there, a kernel's bad pointer is a crash of the host.
#pragma once

#include <string>
#include <vector>

#include "io/output_file.hpp"

namespace gpulab {

struct Document {
  const OutputFile* file;
  std::string text;
};

// One at a time: signals belong to the whole process.
class CrashGuard {
 public:
  CrashGuard() = default;
  CrashGuard(const CrashGuard&) = delete;
  CrashGuard& operator=(const CrashGuard&) = delete;
  ~CrashGuard();

  // From now on a crash blames `variant`, writes the documents and exits with code 1.
  void arm(const std::string& variant, std::vector<Document> documents);

 private:
  static void on_crash(int signal);

  std::string variant_;
  std::vector<Document> documents_;
};

}  // namespace gpulab
