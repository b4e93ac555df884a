// Picks the method. The trees lead in any number of dimensions, since even where they rule little out, their leaves are
// scored a vector at a time. The others are for very few rows, and for when the trees' memory is not there.
#include "cpu/job.hpp"

namespace mutual_info::cpu {

Plan serial(const Job& job, Workspace& cpu);
Plan openmp(const Job& job, Workspace& cpu);
Plan sorted(const Job& job, Workspace& cpu);
Plan tree(const Job& job, Workspace& cpu);

Plan pick_method(const Job& job, Workspace& cpu) {
  const auto pick = [&](const char* name, Plan (*prepare)(const Job&, Workspace&)) {
    cpu.say_picked(name);
    return prepare(job, cpu);
  };
  // With fewer than this many operations for a thread, brute force is done before the trees would be built.
  constexpr double few_operations = 8000;
  const Estimator& estimator = job.estimator;
  const double operations =
      (6.0 + estimator.x_dims + estimator.y_dims) * estimator.n * estimator.n * estimator.chunks();
  if (operations < few_operations) return pick("serial", serial);
  for (const auto& [name, prepare] : {std::pair("tree", &tree), {"sorted", &sorted}, {"openmp", &openmp}}) {
    try {
      const bool is_small = estimator.surrogates == 0 && operations < few_operations * cpu.threads();
      return is_small ? pick("openmp", openmp) : pick(name, prepare);
    } catch (const gpulab::Skip&) {
      continue;
    }
  }
  return pick("serial", serial);
}

}  // namespace mutual_info::cpu
