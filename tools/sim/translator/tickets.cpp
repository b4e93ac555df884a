// Finds the atomics with which threads draw their jobs from a queue: those in a loop whose result is tested, to
// see whether any job is left. The result of one that finds a free place in a list is only an index.
#include <algorithm>
#include <set>

#include "passes.hpp"

namespace gpulab::sim::translator {
namespace {

// All that is worked out from one atomic's result. A thread hands it to others by a shuffle, or through a variable.
class Dependents {
 public:
  Dependents(const Graph& graph, std::span<Node* const> values, const Node* atomic) : nodes_{atomic} {
    for (std::size_t known = 0; known != size();) {
      known = size();
      for (const Node* value : values) follow_inputs(value);
      for (const Block* block : graph.blocks) follow_effects(*block);
    }
  }

  bool contains(const Node* node) const { return nodes_.contains(node); }

 private:
  std::size_t size() const { return nodes_.size() + shared_.size() + locals_.size(); }

  bool has_any(std::span<Node* const> nodes) const {
    return std::ranges::any_of(nodes, [&](const Node* node) { return contains(node); });
  }

  void follow_inputs(const Node* node) {
    if (has_any(node->inputs)) nodes_.insert(node);
  }

  void follow_effects(const Block& block) {
    const Node* before = nullptr;
    for (const Node* node : block.effects) {
      const Roots& roots = node->effect->roots;
      if (node->is(Opcode::store)) {
        if (has_any(std::span(node->inputs).subspan(1))) add_variables(roots);
      } else if ((node->is(Opcode::load) && has_variable(roots)) || (node->is(Opcode::receive) && contains(before))) {
        nodes_.insert(node);
      } else {
        follow_inputs(node);
      }
      before = node;
    }
  }

  void add_variables(const Roots& roots) {
    locals_.insert(roots.locals.begin(), roots.locals.end());
    if (!roots.may_be_global()) shared_.insert(roots.known.begin(), roots.known.end());
  }

  bool has_variable(const Roots& roots) const {
    return std::ranges::any_of(roots.known, [&](const Root& root) { return shared_.contains(root); }) ||
           std::ranges::any_of(roots.locals, [&](const LocalVariable* local) { return locals_.contains(local); });
  }

  std::set<const Node*> nodes_;
  std::set<Root> shared_;
  std::set<const LocalVariable*> locals_;
};

bool may_draw_tickets(const Node* node) {
  const Effect& effect = *node->effect;
  if (!node->is(Opcode::atomic) || !effect.is_in_loop || effect.is_blind || !effect.roots.may_be_global()) return false;
  const auto op = effect.kind<AtomicOp>();
  const bool only_reads = node->inputs[1]->is_constant() && node->inputs[1]->value == 0;
  return (op == AtomicOp::add || op == AtomicOp::increment || op == AtomicOp::decrement) && !only_reads;
}

}  // namespace

void find_tickets(Graph& graph) {
  std::vector<Node*> values;
  for (const Block* block : graph.blocks) {
    for (const Node* node : block->effects) {
      if (!may_draw_tickets(node)) continue;
      if (values.empty()) values = count_uses(graph);
      const Dependents dependents(graph, values, node);
      node->effect->draws_tickets = std::ranges::any_of(graph.blocks, [&](const Block* other) {
        return other->effects.back()->is(Opcode::branch) && dependents.contains(other->effects.back());
      });
    }
  }
}

}  // namespace gpulab::sim::translator
