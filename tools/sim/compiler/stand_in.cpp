#include "stand_in.hpp"

#include <fmt/format.h>

#include <regex>

#include "compile.hpp"

namespace gpulab::sim {

std::string stand_in_for(const std::string& file, const std::string& reason) {
  const std::string text = read_file(file);
  if (text.find("cuda_ladder") != std::string::npos)
    return "#include \"harness/ladder.hpp\"\ngpulab::Ladder gpulab::cuda_ladder() { return {}; }\n";
  std::smatch space;
  std::regex_search(text, space, std::regex(R"(\nnamespace\s+([\w:]+)\s*\{)"));
  const std::regex variant(R"(Plan\s+(\w+)\s*\(\s*const\s+(\w*Job)\s*&[^,]*,\s*[\w:]*Workspace\s*&[^,)]*\))");
  std::string definitions;
  for (std::sregex_iterator found(text.begin(), text.end(), variant); found != std::sregex_iterator(); ++found) {
    definitions += fmt::format("gpulab::Plan {}(const {}&, Workspace&) {{ throw gpulab::Skip(R\"why({})why\"); }}\n",
                               found->str(1), found->str(2), reason);
  }
  const std::filesystem::path folder = std::filesystem::path(file).parent_path();
  const std::string job = (folder.filename() == "expert" ? folder.parent_path() : folder) / "job.hpp";
  return definitions.empty() ? ""
                             : fmt::format("#include \"{}\"\nnamespace {} {{\n{}}}\n", job, space.str(1), definitions);
}

std::string depend_on_folder(const std::string& object, const std::filesystem::path& file) {
  const auto escaped = [](const std::string& path) { return std::regex_replace(path, std::regex("[ #]"), "\\$&"); };
  std::string rule = escaped(object) + ":";
  for (const auto& neighbour : std::filesystem::directory_iterator(std::filesystem::absolute(file).parent_path()))
    rule += " " + escaped(neighbour.path());
  return rule + "\n";
}

}  // namespace gpulab::sim
