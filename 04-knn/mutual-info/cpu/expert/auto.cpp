// Picks the method. The trees lead in any number of dimensions, since even where they rule little out, their leaves are
// scored a vector at a time. The others are for when the trees' memory is not there, or the rows are very few.
#include "cpu/job.hpp"

namespace mutual_info::cpu {

Plan serial(const Job& job, Workspace& cpu);
Plan openmp(const Job& job, Workspace& cpu);
Plan sorted(const Job& job, Workspace& cpu);
Plan tree(const Job& job, Workspace& cpu);

Plan pick_method(const Job& job, Workspace& cpu) {
  for (const auto& [name, prepare] : {std::pair("tree", &tree), {"sorted", &sorted}, {"openmp", &openmp}}) {
    try {
      Plan plan = prepare(job, cpu);
      cpu.say_picked(name);
      return plan;
    } catch (const gpulab::Skip&) {
      continue;
    }
  }
  cpu.say_picked("serial");
  return serial(job, cpu);
}

}  // namespace mutual_info::cpu
