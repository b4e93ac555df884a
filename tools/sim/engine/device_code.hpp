// The device code of a program: its modules, their variables and their kernels. Each is read only when it is needed.
#pragma once

#include "grid.hpp"
#include "translator/translate.hpp"

namespace gpulab::sim {

struct Kernel {
  // Empty if CUDA would launch it so.
  std::string why_refused(const Geometry& shape) const;
  std::size_t dynamic_shared_bytes_allowed() const;
  // An estimate, since only nvcc knows.
  unsigned registers() const;
  Occupancy occupancy(unsigned block_size, std::size_t dynamic_shared_bytes) const;
  // On one multiprocessor; 0 if it cannot be launched so.
  unsigned resident_blocks(unsigned block_size, std::size_t dynamic_shared_bytes) const;

  std::unique_ptr<Function> code;
  std::vector<ArgumentPiece> parameters;
  unsigned architecture = 0;
  unsigned max_threads = 0;
  unsigned min_blocks = 1;  // that a multiprocessor must have registers for
  std::size_t static_shared_bytes = 0;
  unsigned extern_shared_arrays = 0;
  bool is_librarys = false;
  std::optional<std::size_t> shared_bytes_asked_for;
};

// The text must live for ever.
ir::Module* add_module(std::string_view text);
// The host knows a kernel by the address of its stub, and a variable by that of its stand-in.
void register_kernel(ir::Module& module, const void* stub, const std::string& name);
void register_variable(ir::Module& module, void* stand_in, const std::string& name);

// Null if it is none.
Kernel* kernel_with_stub(const void* stub);
// By its address on the device.
Kernel& kernel_at(Address address);
Definition definition_of(const Function& kernel);
const Function* device_function_at(Address address);

}  // namespace gpulab::sim
