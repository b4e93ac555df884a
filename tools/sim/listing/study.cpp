#include "study.hpp"

#include <algorithm>

#include "translator/passes.hpp"

namespace gpulab::sim::listing {
namespace {

bool is_only_a_check(const Node* effect) {
  if (effect->is(Opcode::check) || effect->is(Opcode::excuse) || effect->is(Opcode::fail)) return true;
  return effect->is(Opcode::load) && effect->effect->site.action == Action::read;  // until something needs its value
}

bool keeps_step(std::string_view head) {
  return head == "add" || head == "sub" || head == "widen" || head == "low" || head == "index" || head == "mov";
}

// Null unless the node is a branch on `value == constant`.
const Node* switched_value(const Node* node) {
  const Node* condition = node->is(Opcode::branch) ? node->inputs[0] : nullptr;
  const bool compares =
      condition != nullptr && (head_of(condition) == "eq" || head_of(condition) == "ne") && !is_on_reals(condition);
  return compares && condition->inputs[1]->is_constant() ? condition->inputs[0] : nullptr;
}

const Node* bound_of(const Node* test) {
  const Node* condition = test->inputs[0];
  for (std::size_t i = 0; condition->kind == Node::Kind::phi && i < condition->block->predecessors.size(); ++i) {
    const Node* outcome = Study::incoming(condition, i);
    const BasicBlock* edge = condition->block->predecessors[i];
    if (!outcome->is_constant() || outcome->value != 0 || edge->predecessors.size() != 1) continue;
    const BasicBlock* first = edge->predecessors[0];
    if (first->successors.size() == 2 && first->successors[1] == edge) return first->effects.back()->inputs[0];
  }
  return condition;
}

}  // namespace

Study::Study(translator::Graph& graph, const Function& studied)
    : function(studied), blocks(graph.blocks), loop_of_block_(graph.blocks.size()) {
  number_nodes();
  find_users();
  find_loops();
  for (Loop& loop : loops) count_rounds(loop);
  // Twice, since a phi takes values from further down.
  for (int pass = 0; pass < 2; ++pass) {
    for (const Node* node : std::span(nodes).subspan(1)) find_facts(node);
  }
  drop_idle_loops();
  choose_unrolling();
}

// Constants and arguments are in no block. They keep the number 0.
void Study::number_nodes() {
  const auto add = [&](Node* node) { node->number = static_cast<unsigned>(nodes.size()), nodes.push_back(node); };
  for (const BasicBlock* block : blocks) {
    std::ranges::for_each(block->phis, add);
    for (Node* node : block->sequence) add(node), std::ranges::for_each(node->parts, add);
  }
  facts_.resize(nodes.size());
  for (const Node* node : std::span(nodes).subspan(1)) {
    if (head_of(node) == "div") first_division_.try_emplace(node->inputs[1], node);
    if (const Node* value = switched_value(node)) ++cases_[value];
    has_halves |= node->source.pricing == Pricing::as_halves;
  }
}

bool Study::is_case(const Node* branch) const {
  const Node* value = switched_value(branch);
  return value != nullptr && cases_.at(value) >= 3;
}

const Node* Study::entry_of(const Loop& loop) const {
  return (*std::ranges::min_element(blocks[loop.first]->predecessors, {}, &BasicBlock::index))->effects.back();
}

const Node* Study::incoming(const Node* phi, std::size_t predecessor) {
  const auto position = std::ranges::find(phi->block->phis, phi) - phi->block->phis.begin();
  return phi->block->predecessors[predecessor]->effects.back()->inputs[static_cast<std::size_t>(position)];
}

std::vector<const Node*> Study::inputs_of(const Node* node) {
  if (node->is(Opcode::jump)) return {};
  std::vector<const Node*> inputs(node->inputs.begin(), node->inputs.end());
  // An access also takes the pointer that was indexed, for its checks.
  if (is_access(node)) inputs.erase(inputs.begin() + 1);
  for (std::size_t i = 0; node->kind == Node::Kind::phi && i < node->block->predecessors.size(); ++i)
    inputs.push_back(incoming(node, i));
  return inputs;
}

void Study::find_users() {
  std::vector<const Node*> open;
  for (const Node* node : std::span(nodes).subspan(1)) {
    if (node->kind == Node::Kind::effect && !is_only_a_check(node))
      open.push_back(node), facts_[node->number].users = 1;
  }
  while (!open.empty()) {
    const Node* user = open.back();
    open.pop_back();
    for (const Node* input : inputs_of(user)) {
      Facts& facts = facts_[input->number];
      if (facts.last_user == nullptr || facts.last_user->number < user->number) facts.last_user = user;
      if (facts.users++ == 0 && input->number != 0) open.push_back(input);
    }
  }
}

void Study::find_loops() {
  Loop* current = nullptr;
  for (const BasicBlock* block : blocks) {
    while (current != nullptr && !current->holds(block)) current = current->outer;
    const unsigned last = block->predecessors.empty()
                              ? 0
                              : (*std::ranges::max_element(block->predecessors, {}, &BasicBlock::index))->index;
    // A loop that `goto` has tangled with another is taken as straight code.
    const bool nests = current == nullptr || (last <= current->last && current->bit < LoopSet{1} << 30);
    if (block->predecessors.size() > 1 && last >= block->index && nests)
      current = &loops.emplace_back(Loop{block->index, last, current, current == nullptr ? 1 : current->bit << 1});
    loop_of_block_[block->index] = current;
    for (Loop* loop = current; loop != nullptr; loop = loop->outer) {
      for (const Node* effect : block->effects) {
        if (is_access(effect) && is_needed(effect)) loop->accesses.push_back(effect);
        loop->orders_memory |= effect->is(Opcode::barrier) || effect->is(Opcode::fence) || effect->is(Opcode::call);
      }
      if (std::ranges::all_of(block->successors, [&](const BasicBlock* next) { return loop->holds(next); })) continue;
      const bool may_be_test = loop->exits++ == 0 && loop == current && block->effects.back()->is(Opcode::branch);
      if (may_be_test && translator::dominates(block, blocks[loop->last]))
        loop->bound = bound_of(loop->test = block->effects.back());
    }
  }
}

// The compiler deletes a loop that is sure to end, if nothing uses what it computes.
void Study::drop_idle_loops() {
  std::set<const Loop*> useful;
  const auto is_of_use = [&](const Node* node, const BasicBlock* to) {
    for (const Loop* loop = loop_of(node->block); loop != nullptr && !loop->holds(to); loop = loop->outer)
      useful.insert(loop);
  };
  for (const Node* node : std::span(nodes).subspan(1)) {
    if (!is_needed(node)) continue;
    if (node->kind == Node::Kind::effect && !node->is(Opcode::jump) && !node->is(Opcode::branch) &&
        !is_only_a_check(node))
      is_of_use(node, nullptr);
    for (const Node* input : inputs_of(node)) is_of_use(input, node->block);
  }
  for (const Loop& loop : loops) {
    if (!can_count(loop)) is_of_use(blocks[loop.first]->effects.back(), nullptr);
  }
  for (const Node* node : std::span(nodes).subspan(1)) {
    if (const Loop* loop = loop_of(node->block); loop != nullptr && !useful.contains(loop))
      facts_[node->number].users = 0;
  }
}

// What a loop leaves behind is, to the loops around it, just some value.
Facts Study::seen_from(const BasicBlock* block, const Node* input) const {
  if (input->number == 0) return {.is_counted = input->is_constant()};
  const Loop* loop = loop_of(input->block);
  if (loop == nullptr || loop->holds(block)) return facts(input);
  while (loop != nullptr && !loop->holds(block)) loop = loop->outer;
  const LoopSet around = loop == nullptr ? 0 : loop->with_outer();
  return {.varies = around, .irregular = around, .by_lane = facts(input).by_lane};
}

// `c ? x : y` is a branch here. If all three are counted, unrolling leaves the compiler with just one of x and y.
std::optional<Facts> Study::facts_of_counted_choice(const Node* phi) const {
  const BasicBlock* join = phi->block;
  const BasicBlock* fork = join->dominator;
  const auto is_arm = [&](const BasicBlock* block) {
    return block == fork || (block->predecessors.size() == 1 && block->predecessors[0] == fork);
  };
  if (join->predecessors.size() != 2 || !std::ranges::all_of(join->predecessors, is_arm)) return {};
  const Node* condition = fork->effects.back()->inputs[0];
  Facts own{.is_counted = true};
  for (const Node* input : {incoming(phi, 0), incoming(phi, 1), condition}) {
    const Facts of_input = seen_from(join, input);
    if (!of_input.is_counted) return {};
    own.irregular = own.varies |= of_input.varies;
  }
  return own;
}

Facts Study::facts_of_phi(const Node* phi) const {
  if (const std::optional<Facts> chosen = facts_of_counted_choice(phi)) return *chosen;
  const Loop* loop = loop_of(phi->block);
  Facts own;
  if (loop != nullptr) own.varies = own.irregular = loop->with_outer();
  const bool is_in_header = loop != nullptr && loop->first == phi->block->index;
  if (const Node* step = is_in_header ? step_of(phi, *loop) : nullptr) {
    own = seen_from(phi->block, first_value(phi));
    const Facts of_step = seen_from(phi->block, step);
    own.varies |= loop->bit | of_step.varies;
    own.irregular |= of_step.varies;
    own.strided |= of_step.is_counted ? 0 : loop->bit;
  } else if (is_in_header && counters_.contains(phi)) {
    own.varies = own.irregular = loop->bit | seen_from(phi->block, first_value(phi)).varies;
  }
  own.is_counted = counters_.contains(phi);
  own.by_lane = !is_in_header;
  for (const Node* input : inputs_of(phi)) own.by_lane |= input->number != 0 && facts(input).by_lane;
  return own;
}

Facts Study::facts_of_result(const Node* effect) const {
  const Loop* innermost = loop_of(effect->block);
  const LoopSet around = innermost == nullptr ? 0 : innermost->with_outer();
  if (!is_access(effect) || writes(effect->effect->site.action) != effect->is(Opcode::store) ||
      effect->is(Opcode::atomic))
    return {.varies = around, .irregular = around, .by_lane = true};
  const Facts address = seen_from(effect->block, effect->inputs[0]);
  Facts own{.varies = address.varies, .by_lane = address.by_lane || memory_of(effect) == Memory::local};
  for (const Loop* loop = innermost; loop != nullptr; loop = loop->outer) {
    if ((own.varies & loop->bit) == 0 && !is_undisturbed(effect, *loop)) own.varies |= loop->with_outer();
  }
  own.irregular = own.varies;
  return own;
}

Facts Study::facts_of_computed(const Node* node) const {
  Facts own{.is_counted = true};
  std::array<Facts, 3> inputs;
  for (std::size_t i = 0; i < node->inputs.size(); ++i) {
    const Facts& input = inputs.at(i) = seen_from(node->block, node->inputs[i]);
    own.varies |= input.varies, own.irregular |= input.irregular, own.strided |= input.strided;
    own.is_counted &= input.is_counted;
    own.by_lane |= input.by_lane;
  }
  const std::string_view head = head_of(node);
  if (is_on_reals(node) || (!keeps_step(head) && head != "mul" && head != "shl")) {
    own.irregular = own.varies;
  } else if (!keeps_step(head)) {
    own.irregular |= inputs[1].varies & (head == "shl" ? own.varies : inputs[0].varies);
    own.strided |= (inputs[0].is_counted ? 0 : inputs[1].varies) | (inputs[1].is_counted ? 0 : inputs[0].varies);
  }
  return own;
}

void Study::find_facts(const Node* node) {
  Facts found{.is_counted = node->kind == Node::Kind::local};
  if (node->kind == Node::Kind::phi) found = facts_of_phi(node);
  if (node->kind == Node::Kind::effect) found = facts_of_result(node);
  if (node->kind == Node::Kind::part) found = facts(node->inputs[0]);
  if (node->kind == Node::Kind::compute) found = facts_of_computed(node);
  if (node->kind == Node::Kind::special) {
    const auto which = static_cast<Special>(node->value);
    found.by_lane = which <= Special::thread_z || which == Special::lane;
  }
  found.users = facts(node).users;
  found.last_user = facts(node).last_user;
  facts_[node->number] = found;
}

bool Study::is_known(const Node* node) const {
  if (node->number == 0) return node->is_constant();
  LoopSet flat = 0;
  for (const Loop* loop = loop_of(node->block); loop != nullptr; loop = loop->outer)
    flat |= loop->is_flat ? loop->bit : 0;
  return facts(node).is_counted && (facts(node).varies & ~flat) == 0;
}

}  // namespace gpulab::sim::listing
