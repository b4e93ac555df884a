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

// Only a header that is missing can be one of these, but one that is found may be NVIDIA's own, which needs nvcc.
void refuse_libraries(const std::string& diagnostics, const std::string& included_files) {
  for (const auto& [headers, name] : libraries) {
    std::smatch missing;
    const std::regex complaint(fmt::format("([^\n]+:[0-9]+):[0-9]+: fatal error: '?(?:{})", headers));
    Unsupported unsupported(name);
    if (std::regex_search(diagnostics, missing, complaint)) unsupported.place = missing[1];
    if (!missing.empty() ||
        std::regex_search(included_files, std::regex(fmt::format("/include/(cccl/)?({})", headers))))
      throw Unsupported(unsupported);
  }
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

  void invoke(const Words& flags) const {
    const Words command =
        Words{toolchain::compiler, "-std=" + compilation_.standard, "-w", "-fPIC"} + toolchain::compile_flags + flags;
    if (run(command, scratch_ / "log") == 0) return;
    const std::string diagnostics = read_file(scratch_ / "log");
    refuse_libraries(diagnostics, diagnostics);
    throw Diagnostics(diagnostics);
  }

 private:
  const Compilation& compilation_;
  const Scratch& scratch_;
};

}  // namespace

Words compile(const Compilation& compilation, const std::string& object, const Scratch& scratch) {
  const Compiler compiler(compilation, scratch);
  const std::string preprocessed = compiler.preprocess({"-D__CUDA_ARCH__=900"});
  Source source(preprocessed);
  write_file(scratch / "translated.ii", translate(source, [&] { return compiler.preprocess({}); }));

  Words openmp = preprocessed.find("/omp.h\"") != std::string::npos ? Words{"-fopenmp"} : Words{};
  try {
    compiler.invoke(openmp + Words{"-c", scratch / "translated.ii", "-o", object});
  } catch (Diagnostics& diagnostics) {
    for (const std::string& name : unknown_cuda_names(source)) {
      if (std::regex_search(diagnostics.what(), std::regex(fmt::format("error: [^\n]*\\b{}\\b", name))))
        diagnostics.unknown_names.insert(name);
    }
    throw;
  }
  return openmp;
}

void link(const Words& objects_and_flags, const std::string& program, const Scratch& scratch) {
  const Words command =
      Words{toolchain::compiler, "-pthread", "-o", program} + objects_and_flags + toolchain::link_flags;
  if (run(command, scratch / "log") == 0) return;
  const std::string log = read_file(scratch / "log");
  throw Diagnostics(log.find("`main'") != std::string::npos ? "error: the program has no main()\n" : log);
}

}  // namespace gpulab::sim
