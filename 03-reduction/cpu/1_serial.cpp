// Step 1: one float accumulator.
//
// Still wrong because: a float has 24 bits. The larger the total, the more of each new element is rounded away, and at
// 2^24 adding 1 changes nothing. Try --generate ones --size 17000000 --variant cpu/serial, then see step 2.
#include "job.hpp"

namespace reduction::cpu {
namespace {

template <Op op>
float reduce_with(const float* values, std::size_t n) {
  float total = identity<op>();
  for (std::size_t i = 0; i < n; ++i) total = combine<op>(total, values[i]);
  return total;
}

}  // namespace

Plan serial(const Job& job, Workspace& cpu) {
  job.problem.declare_lone_accumulator(cpu);
  const auto reduce = for_op(job.op, reduce_with<Op::sum>, reduce_with<Op::min>, reduce_with<Op::max>);
  return {[=] { *job.answer = reduce(job.values, job.n); }};
}

}  // namespace reduction::cpu
