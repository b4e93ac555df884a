// Finds the atomics with which threads draw their jobs from a queue: those whose result decides when their loop ends.
// One that only finds a free place in a list is not among them.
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

// By a way that stays in loops of this depth.
bool leads_to(const Block* first, const Block* last, unsigned loop_depth) {
  std::set<const Block*> reached;
  for (std::vector<const Block*> open{first}; !open.empty();) {
    const Block* block = open.back();
    open.pop_back();
    if (block->loop_depth >= loop_depth && reached.insert(block).second)
      open.insert(open.end(), block->successors.begin(), block->successors.end());
  }
  return reached.contains(last);
}

// Whether one way of its branch goes round a loop to `inside` again, and the other does not.
bool ends_loop_around(const Block* exit, const Block* inside) {
  const unsigned depth = std::min(exit->loop_depth, inside->loop_depth);
  const auto goes_round = [&](const Block* way) { return leads_to(way, inside, depth); };
  return exit->successors.size() == 2 && std::ranges::count_if(exit->successors, goes_round) == 1 &&
         leads_to(inside, exit, depth);
}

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
      node->effect->draws_tickets = std::ranges::any_of(graph.blocks, [&](const Block* exit) {
        return dependents.contains(exit->effects.back()) && ends_loop_around(exit, block);
      });
    }
  }
}

}  // namespace gpulab::sim::translator
