#include "compile.hpp"

#include <fmt/core.h>

#include <array>
#include <regex>

#include "toolchain.hpp"
#include "translate.hpp"

namespace gpulab::sim {
namespace {

struct Library {
  const char* headers;  // a pattern for the start of their paths
  const char* name;
};

constexpr std::array libraries{
    Library{"thrust/", "Thrust"},
    Library{"cub/", "CUB"},
    Library{"mma\\.h|cutlass/|cute/", "tensor cores"},
    Library{"cuda_(fp|bf)[0-9]+\\.h", "half precision (cuda_fp16.h and its kin)"},
    Library{"cublas", "cuBLAS"},
    Library{"curand", "cuRAND"},
    Library{"cu(fft|sparse|solver|dnn|Complex)|npp\\w*\\.h|nccl\\.h|nvrtc\\.h|nvml\\.h|nvToolsExt|nvtx3/",
            "NVIDIA's libraries"},
    Library{"cuda_pipeline|cuda_awbarrier|cooperative_groups/memcpy_async|cuda/(pipeline|barrier)",
            "asynchronous copies inside kernels"},
    Library{"cuda/(std/|ptx|semaphore|latch|functional|annotated)", "libcu++, apart from <cuda/atomic>"},
    Library{"cuda_gl_interop|cudaGL", "OpenGL interoperation"},
};

// Such a header may be missing. Or it is NVIDIA's own, installed in /usr/include, and does not compile here.
void refuse_libraries(const std::string& diagnostics) {
  for (const auto& [headers, name] : libraries) {
    std::smatch missing;
    Unsupported unsupported(name);
    if (std::smatch includer; std::regex_search(diagnostics, includer, std::regex("from ([^\n]+\\.cu:[0-9]+)")))
      unsupported.place = includer[1];
    const std::regex complaint(fmt::format("([^\n]+:[0-9]+):[0-9]+: fatal error: '?(?:{})", headers));
    if (std::regex_search(diagnostics, missing, complaint)) unsupported.place = missing[1];
    if (!missing.empty() || std::regex_search(diagnostics, std::regex(fmt::format("/include/(cccl/)?({})", headers))))
      throw Unsupported(unsupported);
  }
}

// Leaves out what would only show how the source pass works.
std::string in_users_terms(const std::string& diagnostics) {
  std::smatch own;
  if (std::regex_search(
          diagnostics, own,
          std::regex(fmt::format("([^\n]+:[0-9]+):[0-9]+: error: static.assert[^\n]*{}([^\n\"]*)", own_assertion)))) {
    return fmt::format("{}: error: {}\n", own.str(1), own.str(2));
  }
  return std::regex_replace(
      diagnostics,
      std::regex("[^\n]*In (lambda function|member function [^\n]*<lambda)[^\n]*\n|_gpulab_(type|initial)"), "");
}

class Compiler {
 public:
  Compiler(const Compilation& compilation, const Scratch& scratch) : compilation_(compilation), scratch_(scratch) {}

  std::string preprocess(const Words& flags) const {
    const Words common{"-E",         "-x",
                       "c++",        "-D__CUDACC__",
                       "-D__NVCC__", "-U_FORTIFY_SOURCE",
                       "-isystem",   toolchain::headers,
                       "-isystem",   toolchain::header_aliases,
                       "-include",   "cuda_runtime.h",
                       "-pthread"};
    invoke(common + flags + compilation_.preprocessor_flags +
           Words{compilation_.file, "-o", scratch_ / "preprocessed.ii"});
    return read_file(scratch_ / "preprocessed.ii");
  }

  // Returns its warnings.
  std::string invoke(const Words& flags) const {
    const Words command =
        Words{toolchain::compiler, "-std=" + compilation_.standard, "-fPIC"} + toolchain::compile_flags + flags;
    const bool has_compiled = run(command, scratch_ / "log") == 0;
    std::string diagnostics = in_users_terms(read_file(scratch_ / "log"));
    if (has_compiled) return diagnostics;
    refuse_libraries(diagnostics);
    throw Diagnostics(diagnostics);
  }

 private:
  const Compilation& compilation_;
  const Scratch& scratch_;
};

}  // namespace

Compiled compile(const Compilation& compilation, const std::string& object, const Scratch& scratch) {
  const Compiler compiler(compilation, scratch);
  const std::string preprocessed = compiler.preprocess({"-D__CUDA_ARCH__=900"});
  Source source(preprocessed);
  write_file(scratch / "translated.ii", translate(source, Source(compiler.preprocess({}))));

  const Words openmp = preprocessed.find("/omp.h\"") != std::string::npos ? Words{"-fopenmp"} : Words{};
  try {
    return {openmp, compiler.invoke(openmp + Words{"-c", scratch / "translated.ii", "-o", object})};
  } catch (Diagnostics& diagnostics) {
    for (const std::string& name : unknown_cuda_names(source)) {
      if (std::regex_search(diagnostics.what(), std::regex(fmt::format("error: [^\n]*\\b{}\\b", name))))
        diagnostics.unknown_names.insert(name);
    }
    throw;
  }
}

void link(const Words& objects_and_flags, const std::string& program, const Scratch& scratch) {
  const Words command =
      Words{toolchain::compiler, "-pthread", "-o", program} + objects_and_flags + toolchain::link_flags;
  if (run(command, scratch / "log") == 0) return;
  const std::string log = read_file(scratch / "log");
  throw Diagnostics(log.find("`main'") != std::string::npos ? "error: the program has no main()\n" : log);
}

}  // namespace gpulab::sim
