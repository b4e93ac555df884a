// A lesson's file that the simulator cannot take must not stop the build, unless nothing else would report its mistake.
#include "simulate.hpp"

namespace gpulab::testing {
namespace {

struct Compiled {
  Outcome outcome;
  std::string object;
  std::string dependencies;
};

Compiled compile_variant(const std::string& body, const std::string& mode) {
  const TemporaryFolder folder;
  folder.write("job.hpp",
               "namespace gpulab { struct Plan {}; struct Skip { Skip(const char*); }; }\nusing gpulab::Plan; struct "
               "Job; struct Workspace;");
  const std::string file = folder.write(
      "1_step.cu", "#include \"job.hpp\"\nnamespace lesson {\nPlan step(const Job& job, Workspace& gpu) { " + body +
                       " return {}; }\n}");
  // The shell drops the program under test, which is gpulab-sim.
  const Outcome outcome =
      run({GPULAB_VARIANT_COMPILER, file, folder.path("step.o"), mode}, {"sh", "-c", R"(exec "$@")"});
  if (outcome.exit_code != 0) return {outcome, "", ""};
  return {outcome, folder.read("step.o"), folder.read("step.o.d")};
}

TEST(VariantCompiler, AnUnknownCallMakesTheVariantSkipItself) {
  EXPECT_THAT(compile_variant("cudaGraphConditionalHandleCreate();", "strict").object,
              HasSubstr("does not support cudaGraphConditionalHandleCreate"));
}

// With no dependencies, the build would compile it anew on every run.
TEST(VariantCompiler, AFileThatNeedsALibraryDependsOnItsHeaders) {
  const Compiled compiled = compile_variant("\n#include <thrust/reduce.h>\n", "strict");
  EXPECT_THAT(compiled.object, HasSubstr("does not support Thrust"));
  EXPECT_THAT(compiled.dependencies, HasSubstr("job.hpp"));
}

TEST(VariantCompiler, ATypoStopsTheBuildOnlyWhereNvccWillNot) {
  const Compiled strict = compile_variant("typo();", "strict");
  EXPECT_EQ(strict.outcome.exit_code, 1);
  EXPECT_THAT(strict.outcome.err, HasSubstr("1_step.cu:3"));
  EXPECT_THAT(compile_variant("typo();", "lenient").object, HasSubstr("does not compile for the simulator"));
}

}  // namespace
}  // namespace gpulab::testing
