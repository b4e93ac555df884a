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
  constexpr std::size_t most_serial_rows = 24;
  if (std::size_t{job.estimator.n} * job.estimator.chunks() <= most_serial_rows) return pick("serial", serial);
  for (const auto& [name, prepare] : {std::pair("tree", &tree), {"sorted", &sorted}, {"openmp", &openmp}}) {
    try {
      return pick(name, prepare);
    } catch (const gpulab::Skip&) {
      continue;
    }
  }
  return pick("serial", serial);
}

}  // namespace mutual_info::cpu
