// For the build: compiles one file of a lesson's cuda/ for the simulator.
//
//   gpulab-sim-variant FILE OBJECT strict|lenient [-I and -D flags]
//
// A file that needs what the simulator lacks must not stop the build, so its variants become ones that skip themselves.
// With `lenient` that goes for any error, since nvcc compiles the same file and will report those that are real.
#include <fmt/format.h>

#include <regex>

#include "compile.hpp"

namespace {

using namespace gpulab::sim;

// Defines each `Plan name(const Job&, Workspace&)` of the file anew. Empty if it has none.
std::string skipping_variants(const std::string& file, const std::string& reason) {
  const std::string text = read_file(file);
  std::smatch space;
  std::regex_search(text, space, std::regex(R"(\nnamespace\s+([\w:]+)\s*\{)"));
  const std::regex variant(R"(Plan\s+(\w+)\s*\(\s*const\s+Job\s*&[^,]*,\s*Workspace\s*&[^,)]*\))");
  std::string definitions;
  for (std::sregex_iterator found(text.begin(), text.end(), variant); found != std::sregex_iterator(); ++found) {
    definitions += fmt::format("gpulab::Plan {}(const Job&, Workspace&) {{ throw gpulab::Skip(R\"why({})why\"); }}\n",
                               found->str(1), reason);
  }
  const std::string job = std::filesystem::path(file).replace_filename("job.hpp");
  return definitions.empty() ? ""
                             : fmt::format("#include \"{}\"\nnamespace {} {{\n{}}}\n", job, space.str(1), definitions);
}

// Empty if it compiled.
std::string reason_to_skip(const Compilation& compilation, const std::string& object, bool is_lenient,
                           const Scratch& scratch) {
  try {
    compile(compilation, object, scratch);
    return "";
  } catch (const Unsupported& unsupported) {
    return unsupported.what();
  } catch (const Diagnostics& diagnostics) {
    if (!diagnostics.unknown_names.empty())
      return fmt::format("the simulator does not support {}, or it is misspelt",
                         fmt::join(diagnostics.unknown_names, ", "));
    if (!is_lenient) throw;
    fmt::print(stderr, "{}", diagnostics.what());
  } catch (const CompileError& error) {
    if (!is_lenient) throw;
    fmt::print(stderr, "{}\n", error.what());
  }
  return "its file does not compile for the simulator; the build shows why";
}

}  // namespace

int main(int argc, char** argv) {
  try {
    const Words words(argv, argv + argc);
    const std::string& object = words.at(2);
    Compilation compilation{words.at(1),
                            Words{"-MD", "-MF", object + ".d", "-MQ", object} + Words(words.begin() + 4, words.end()),
                            "c++20"};
    const Scratch scratch;
    const std::string reason = reason_to_skip(compilation, object, words.at(3) == "lenient", scratch);
    if (reason.empty()) return 0;

    // A ladder that cannot be compiled leaves the program with no simulator.
    const bool is_ladder = read_file(words[1]).find("cuda_ladder") != std::string::npos;
    compilation.file = scratch / "skipping.cpp";
    compilation.preprocessor_flags.erase(compilation.preprocessor_flags.begin(),
                                         compilation.preprocessor_flags.begin() + 5);
    write_file(compilation.file,
               is_ladder
                   ? fmt::format("#include \"harness/errors.hpp\"\n#include \"harness/ladder.hpp\"\ngpulab::Ladder "
                                 "gpulab::cuda_ladder() {{ return {{}}; }}\n")
                   : skipping_variants(words[1], reason));
    compile(compilation, object, scratch);
    if (!std::filesystem::exists(object + ".d"))
      write_file(object + ".d", std::regex_replace(object, std::regex(" "), "\\ ") + ":\n");
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
