// What an optimising compiler can tell about a function: its loops, and how each value changes within them.
#pragma once

#include <map>
#include <optional>

#include "cost/gpu.hpp"
#include "listing.hpp"
#include "translator/graph.hpp"

namespace gpulab::sim::listing {

using translator::Node;
using translator::Pricing;
using BasicBlock = translator::Block;

// Some of the loops around a node: a bit for each depth.
using LoopSet = std::uint32_t;

struct Loop {
  bool holds(const BasicBlock* block) const { return block != nullptr && block->index - first <= last - first; }
  LoopSet with_outer() const { return bit | (bit - 1); }
  bool is_only_counted() const { return test != nullptr && bound == test->inputs[0]; }

  unsigned first;  // its blocks: the header, up to the one that jumps back
  unsigned last;
  Loop* outer = nullptr;
  LoopSet bit = 1;
  const Node* test = nullptr;   // the branch that ends it when its counter runs out
  const Node* bound = nullptr;  // its condition, or the first half of `i < n && ...`
  unsigned exits = 0;
  std::vector<const Node*> accesses{};
  bool orders_memory = false;  // it has a barrier, a fence or a call
  std::uint64_t rounds = 0;    // 0 unless the compiler knows them
  bool is_flat = false;        // unrolled completely
  double unrolling = 1;
  double overlap = 1;  // how many of those copies the registers let run at once
};

struct Facts {
  LoopSet varies = 0;
  LoopSet irregular = 0;    // where it does not grow by the same step in every round
  LoopSet strided = 0;      // where that step is known only when the kernel runs
  bool is_counted = false;  // it comes from constants and from the counters of loops whose rounds are known
  bool by_lane = false;
  unsigned users = 0;  // 0 if only the simulator's own checks need it
  const Node* last_user = nullptr;
};

using Values = std::map<const Node*, std::optional<std::uint64_t>>;

enum class Memory : std::uint8_t { global, shared, constant, local };

class Study {
 public:
  Study(translator::Graph& graph, const Function& studied);

  // The innermost one, or null.
  Loop* loop_of(const BasicBlock* block) const { return block == nullptr ? nullptr : loop_of_block_[block->index]; }
  // The jump into it.
  const Node* entry_of(const Loop& loop) const;
  const Facts& facts(const Node* node) const { return facts_[node->number]; }
  // The compiler knows its value, once it has unrolled the loops.
  bool is_known(const Node* node) const;
  bool is_needed(const Node* node) const { return facts(node).users > 0; }
  bool is_divided_by_before(const Node* division) const { return first_division_.at(division->inputs[1]) != division; }
  // It is one of a row of tests of one value against constants, which the compiler makes a `switch` of.
  bool is_case(const Node* branch) const;
  // What a phi takes from the nth block that leads to it.
  static const Node* incoming(const Node* phi, std::size_t predecessor);
  // Those that the machine code reads.
  static std::vector<const Node*> inputs_of(const Node* node);

  // aliases.cpp
  static Memory memory_of(const Node* access);
  bool may_alias(const Node* one, const Node* other) const;
  bool is_in_registers(const Node* access) const;
  // The loop does nothing else to the access's bytes, so a register can stand in for them.
  bool is_undisturbed(const Node* access, const Loop& loop) const;

  // counters.cpp. Of a phi in a loop's header: its first value, its next, and its step if it has a fixed one.
  static const Node* first_value(const Node* phi);
  static const Node* next_value(const Node* phi);
  static const Node* step_of(const Node* phi, const Loop& loop);

  const Function& function;
  const std::vector<BasicBlock*>& blocks;
  std::vector<const Node*> nodes{nullptr};  // by number
  std::deque<Loop> loops;                   // an outer one comes before its inner ones
  std::map<const LocalVariable*, bool> stays_in_registers;
  bool has_halves = false;  // it computes with 16-bit reals

 private:
  void number_nodes();
  void find_users();
  void find_loops();
  void find_facts(const Node* node);
  void drop_idle_loops();
  std::optional<Facts> facts_of_counted_choice(const Node* phi) const;
  Facts facts_of_phi(const Node* phi) const;
  Facts facts_of_result(const Node* effect) const;
  Facts facts_of_computed(const Node* node) const;
  Facts seen_from(const BasicBlock* block, const Node* input) const;

  // counters.cpp
  void count_rounds(Loop& loop);
  struct Run {
    std::uint64_t rounds = 0;  // 0 if they are not known
    Values in_last_round;
    Values at_end;
  };
  Run run_counters(const Loop& loop, const Values& outer, std::uint64_t& steps_left) const;
  void run_inner_loops(const Loop& loop, Values& values, std::uint64_t& steps_left) const;
  // unrolling.cpp
  void choose_unrolling();
  double size_of(const Loop& loop) const;
  double loaded_words(const Loop& loop) const;
  bool can_count(const Loop& loop) const;
  bool should_be_flat(const Loop& loop, double size) const;
  bool is_plain(const Loop& loop) const;
  double unrolling_of(const Loop& loop, double size) const;
  bool indexes_local_array(const Loop& loop) const;
  // aliases.cpp
  bool is_known_at_each_exit(const Node* node, int depth = 0) const;
  bool has_fixed_place(const Node* access) const;
  void place_local_arrays();

  std::vector<Loop*> loop_of_block_;
  std::vector<Facts> facts_;
  std::map<const Node*, const Node*> first_division_;  // by each divisor
  std::map<const Node*, unsigned> cases_;              // how many branches compare each value with a constant
  Values counters_;  // the phis whose every value the compiler knows, with those of their last round
};

// What one instruction costs each time that a warp passes it.
struct Price {
  Demand demand{};
  double latency = 0;
  double operations = 0;
  bool branches = false;  // it has a slow path for rare arguments, so nothing is moved past it
};

// prices.cpp: as if no loop were unrolled.
Price price_of(const Study& study, const Node* node);

// savings.cpp
// How many instructions are left of it for each pass, after unrolling and moving it out of loops. It is seldom over 1.
double weight_of(const Study& study, const Node* node);
unsigned merged_loads(const Study& study, const Node* load);
// If the branch's condition only switches single instructions off: the block at which that ends. Otherwise 0.
unsigned predicated_until(const Study& study, const Node* branch);

// chains.cpp: fills in each stretch's chain, and its waits.
void find_chains(const Study& study, Listing& listing);
// registers.cpp
unsigned count_registers(const Study& study);

inline bool ends_stretch(const Node* node) { return node == node->block->effects.back() || node->is(Opcode::barrier); }
inline bool is_access(const Node* node) {
  return node->kind == Node::Kind::effect && node->effect->site.action != Action::none;
}
// "add" for "add.b32", or empty if it computes nothing.
inline std::string_view head_of(const Node* node) {
  if (node->kind != Node::Kind::compute) return "";
  return std::string_view(node->operation->name).substr(0, node->operation->name.find('.'));
}
inline bool is_on_reals(const Node* node) { return node->operation->name.find(".f") != std::string::npos; }

}  // namespace gpulab::sim::listing
