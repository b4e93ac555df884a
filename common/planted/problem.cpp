#include "problem.hpp"

#include "harness/checking.hpp"

namespace planted {

void Problem::check() const {
  if (const auto i = gpulab::first_failure(size(), [&](std::size_t at) { return out[at] == 2 * in[at]; })) {
    throw gpulab::mismatch("out[" + std::to_string(*i) + "]", 2 * in[*i], out[*i]);
  }
}

gpulab::Fields Problem::result(std::optional<double> /*compute_ms*/) const {
  return {{"checksum", gpulab::sum_in_float64(out)}};
}

}  // namespace planted
