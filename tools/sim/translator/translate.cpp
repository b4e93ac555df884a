#include "translate.hpp"

#include "listing/listing.hpp"
#include "lowering.hpp"
#include "passes.hpp"

namespace gpulab::sim {
namespace {

using translator::Builder;
using translator::Node;
using translator::Nodes;

// A struct becomes a local variable, which is set field by field so that its pointers stay whole.
Nodes kernel_argument(Builder& builder, const ir::Parameter& parameter, std::size_t start) {
  const ir::Type& type = parameter.attributes.copied != nullptr ? *parameter.attributes.copied : *parameter.type;
  Node* local = parameter.attributes.copied != nullptr
                    ? builder.graph.add_local({std::string(parameter.name.substr(1)), type.size, type.size})
                    : nullptr;
  Nodes scalars;
  for (const auto& [scalar, offset] : ir::scalars_of(type)) {
    for (std::size_t piece = 0; piece < scalar->size; piece += 8) {
      const std::size_t bytes = std::min<std::size_t>(scalar->size, 8);
      scalars.push_back(builder.graph.argument(start + offset + piece, bytes));
      if (local != nullptr)
        builder.store(builder.graph.integer("add", local, offset + piece), bytes, scalars.back(),
                      (offset | 8) & -(offset | 8));
    }
  }
  return local != nullptr ? Nodes{local} : scalars;
}

std::vector<Nodes> receive_arguments(Builder& builder, const ir::Signature& signature) {
  std::vector<Nodes> arguments;
  Node* received = builder.add(Opcode::receive);
  for (const ir::Parameter& parameter : signature.parameters) {
    Nodes& scalars = arguments.emplace_back();
    for (const ir::Scalar& scalar : ir::scalars_of(*parameter.type))
      scalars.push_back(builder.graph.add_part(received, scalar.type->bits > 32));
  }
  return arguments;
}

}  // namespace

std::vector<ArgumentPiece> lay_out_parameters(Definition kernel) {
  std::vector<ArgumentPiece> pieces;
  std::size_t end = 0;
  for (const ir::Parameter& parameter : kernel.module->signature(*kernel.symbol).parameters) {
    const ir::Type& type = parameter.attributes.copied != nullptr ? *parameter.attributes.copied : *parameter.type;
    const std::size_t alignment =
        std::max(type.alignment, parameter.attributes.copied != nullptr ? parameter.attributes.alignment : 1);
    pieces.push_back({(end + alignment - 1) / alignment * alignment, type.size});
    end = pieces.back().offset + type.size;
  }
  return pieces;
}

std::unique_ptr<Function> translate(Linker& linker, Definition definition, bool is_kernel) {
  const auto graph = std::make_shared<translator::Graph>();
  Builder builder(*graph);
  const ir::Signature signature = definition.module->signature(*definition.symbol);
  std::vector<Nodes> arguments;
  auto function = std::make_unique<Function>();
  if (is_kernel) {
    for (const ArgumentPiece& piece : lay_out_parameters(definition)) {
      const ir::Parameter& parameter = signature.parameters[arguments.size()];
      arguments.push_back(kernel_argument(builder, parameter, piece.offset));
      if (parameter.attributes.is_restricted) function->restricted.insert({true, piece.offset});
    }
  } else {
    arguments = receive_arguments(builder, signature);
  }
  const Nodes results = translator::Lowering(builder, linker, definition).lower(arguments);
  builder.add(Opcode::leave, results, is_kernel ? 1 : 0);

  function->name = definition.module->source_name(*definition.symbol);
  function->is_kernel = is_kernel;
  function->has_fast_maths = definition.module->target().has_fast_maths;
  function->graph = graph;
  for (const std::string_view path : graph->source_paths) function->source_paths.emplace(path);
  translator::tidy_control_flow(*graph);
  translator::promote_locals(*graph);
  translator::prune_effects(*graph);
  translator::find_sharing(*graph, *function);
  translator::find_tickets(*graph);
  translator::emit(*graph, *function);
  function->listing = std::make_shared<Listing>(make_listing(*graph, *function));
  return function;
}

}  // namespace gpulab::sim
