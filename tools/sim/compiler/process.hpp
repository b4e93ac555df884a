// Running other programs, and the files that pass between them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gpulab::sim {

using Words = std::vector<std::string>;

Words operator+(Words first, const Words& second);

// Returns its exit code, or minus the signal that ended it. With a `log`, its standard error goes to that file.
int run(Words command, const std::filesystem::path& log = {});

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, const std::string& text);

// A folder for the files in between. It goes away with this object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::string operator/(const std::string& name) const { return folder_ + '/' + name; }

 private:
  std::string folder_;
};

}  // namespace gpulab::sim
