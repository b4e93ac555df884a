// A folder for one test's files. It goes away with the test.
#pragma once

#include <string>
#include <vector>

namespace gpulab::testing {

class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  std::string path(const std::string& name = "") const { return folder_ + '/' + name; }
  // Returns the file's path. A name that ends in .gz is gzipped.
  std::string write(const std::string& name, const std::string& bytes) const;
  std::string read(const std::string& name) const;
  std::vector<std::string> names() const;

 private:
  std::string folder_;
};

}  // namespace gpulab::testing
