// Says why a kernel may not touch an address. Where a GPU would fault, or going on could harm the simulator, the launch
// ends. Otherwise the access lands in a margin, and the kernel runs on as it would on a GPU.
#pragma once

#include "grid.hpp"

namespace gpulab::sim {

// `region` is the one near the address, if any.
void refuse_address(const Thread& thread, const Site* site, Action action, const Region* region, const void* address,
                    std::size_t bytes);
// The compiler found an index beyond the declared length of an array of this type: 'float [8]'.
void refuse_declared_index(const Thread& thread, const Site* site, std::string_view type, std::int64_t index);
// Only if the launch was given the variable's address.
void refuse_variable_as_argument(const Thread& thread, const Site* site, const Region& variable);
[[noreturn]] void refuse_other_device(const Thread& thread, const Site* site, const Region& region);
[[noreturn]] void refuse_shared_size(const Block& block);

}  // namespace gpulab::sim
