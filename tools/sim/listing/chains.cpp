// How long one warp takes by itself. An instruction starts when its inputs are ready, and the compiler moves it up as
// far as the last branch, barrier or store that it must not pass. So loads that do not need each other share one wait.
#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "study.hpp"

namespace gpulab::sim::listing {
namespace {

// Each depth is walked up to three times, so deeper loops are walked only once.
constexpr LoopSet deepest_repeated = 1 << 5;

// A moment is a Chain from the function's start. Its `waits` are then a whole number.
Chain later(const Chain& one, const Chain& other) {
  return {std::max(one.cycles, other.cycles), std::max(one.waits, other.waits)};
}

Chain after(const Chain& moment, double cycles) { return {moment.cycles + cycles, moment.waits}; }

struct Position {
  Chain fence;  // nothing starts before it
  Chain front;  // the latest start so far
};

struct LastStore {
  const Node* node;
  Chain start;
  unsigned sweep;
};

// What is also charged to the jump into a loop.
struct Leftover {
  const Node* entry = nullptr;
  double times = 0;
};

class ChainWalk {
 public:
  ChainWalk(const Study& study, Listing& listing)
      : study_(study), listing_(listing), ready_(study.nodes.size()), ends_(study.blocks.size()) {
    for (const Node* node : std::span(study.nodes).subspan(1)) {
      const bool is_run = node->floats() || node->kind == Node::Kind::effect;
      weights_.push_back(is_run ? weight_of(study, node) : 0);
      prices_.push_back(weights_.back() > 0 ? price_of(study, node) : Price());
    }
  }

  void walk_all() {
    walk(0, static_cast<unsigned>(study_.blocks.size() - 1), nullptr, 1);
    for (const auto& [place, times] : waits_)
      add_wait(listing_.effects[place.first], loads_by_wait_[place.second], times);
  }

 private:
  void walk(unsigned first, unsigned last, const Loop* within, double share) {
    for (unsigned index = first; index <= last; ++index) {
      const BasicBlock& block = *study_.blocks[index];
      const Loop* loop = study_.loop_of(&block);
      if (within == nullptr || index != first) enter(block, false);
      if (loop != within) {
        walk_loop(*loop, share);
        index = loop->last;
        continue;
      }
      walk_block(block, share);
    }
  }

  void enter(const BasicBlock& block, bool is_from_latch) {
    position_ = {};
    std::vector<Chain> phis(block.phis.size());
    for (const BasicBlock* source : block.predecessors) {
      if ((source->index >= block.index) != is_from_latch) continue;
      position_ = {later(position_.fence, ends_[source->index].fence),
                   later(position_.front, ends_[source->index].front)};
      for (std::size_t i = 0; i < phis.size(); ++i)
        phis[i] = later(phis[i], ready_[source->effects.back()->inputs[i]->number]);
    }
    // Where paths join, the condition that parted them chooses each value.
    const bool is_join =
        block.predecessors.size() > 1 && block.dominator->effects.back()->is(Opcode::branch) &&
        std::ranges::all_of(block.predecessors, [&](const BasicBlock* source) { return source->index < block.index; });
    const Node* condition = is_join ? block.dominator->effects.back()->inputs[0] : nullptr;
    const Chain chosen =
        is_join && !study_.is_known(condition) ? after(ready_[condition->number], gpu().float_latency) : Chain();
    for (std::size_t i = 0; i < phis.size(); ++i) ready_[block.phis[i]->number] = later(phis[i], chosen);
  }

  // Three rounds stand for all: the first, one that starts when the last has ended, and one that overlaps the last.
  void walk_loop(const Loop& loop, double share) {
    const BasicBlock& header = *study_.blocks[loop.first];
    sweeps_[&loop] = ++sweep_count_;
    if (!loop.is_flat || loop.bit > deepest_repeated) wait_for_inputs(loop, share);
    if (loop.bit > deepest_repeated) return walk(loop.first, loop.last, &loop, share);
    const double first = loop.is_flat ? 1 / loop.unrolling : 0;
    const double overlapping = 1 - 1 / loop.overlap;
    walk(loop.first, loop.last, &loop, share * first);
    // The rounds that unrolling leaves over run one by one. That is about one such round more each time.
    const Leftover outer = leftover_;
    const bool has_leftover = loop.rounds == 0 && loop.overlap > 1;
    if (loop.overlap < loop.unrolling || !loop.is_flat) {
      enter(header, true);
      position_.fence = position_.front;
      if (has_leftover) leftover_ = {study_.entry_of(loop), loop.overlap};
      walk(loop.first, loop.last, &loop, share * (1 - overlapping - first));
    }
    if (overlapping > 0) {
      enter(header, true);
      copied_ |= loop.bit;
      if (has_leftover) leftover_ = {study_.entry_of(loop), -1 / overlapping};
      walk(loop.first, loop.last, &loop, share * overlapping);
      copied_ &= ~loop.bit;
    }
    leftover_ = outer;
  }

  void wait_for_inputs(const Loop& loop, double share) {
    const BasicBlock& header = *study_.blocks[loop.first];
    const Chain before = position_.front;
    for (unsigned index = loop.first; index <= loop.last; ++index) {
      for (const Node* node : study_.blocks[index]->sequence) {
        for (const Node* input : node->inputs) {
          if (!loop.holds(input->block)) position_.front = later(position_.front, ready_[input->number]);
        }
      }
    }
    for (const Node* phi : header.phis) position_.front = later(position_.front, ready_[phi->number]);
    if (loop.unrolling > 1 && loop.rounds == 0) position_.front.cycles += 2 * gpu().branch_latency;
    position_.fence = position_.front;
    charge(study_.entry_of(loop), before, share);
  }

  void walk_block(const BasicBlock& block, double share) {
    Chain before = position_.front;
    for (const Node* node : block.sequence) {
      if (study_.is_needed(node)) start(node);
      if (node->kind != Node::Kind::effect || !ends_stretch(node)) continue;
      if (leftover_.entry != nullptr) charge(leftover_.entry, before, share * leftover_.times);
      charge(node, std::exchange(before, position_.front), share);
    }
    ends_[block.index] = position_;
  }

  void charge(const Node* end, const Chain& before, double share) {
    if (share == 0) return;
    listing_.effects[end->effect->index].chain.cycles += share * (position_.front.cycles - before.cycles);
    for (auto wait = std::lround(before.waits); wait < std::lround(position_.front.waits); ++wait)
      waits_[{end->effect->index, wait}] += share;
  }

  void start(const Node* node) {
    const Price& price = prices_[node->number - 1];
    const double weight = weights_[node->number - 1];
    Chain moment = position_.fence;
    for (const Node* input : Study::inputs_of(node)) moment = later(moment, ready_[input->number]);
    if (node->is(Opcode::receive)) moment = later(moment, last_meeting_);
    if (is_access(node)) moment = order_access(node, moment, weight);
    // What unrolling has turned into an offset is there for all copies at once.
    const bool is_thinned = weight < 1 && node->floats();
    const bool is_repeated = is_thinned && copied_ != 0;
    Chain ready = after(moment, is_repeated ? 0 : price.latency);
    if (is_repeated && (study_.facts(node).irregular & copied_) == 0) ready = position_.fence;
    if (is_access(node) && weight > 0 && !node->effect->is_blind && !study_.is_in_registers(node))
      ready = note_load(node, ready, weight);
    if (is_access(node) && node->effect->is_awaited_later)
      batches_.back() = later(batches_.back(), std::exchange(ready, moment));
    if (node->is(Opcode::service)) follow_copies(node);
    if (node->is(Opcode::meet)) last_meeting_ = ready;
    ready_[node->number] = ready;
    if (node->is(Opcode::branch) && weight > 0) return branch(node, moment);
    if (node->is(Opcode::jump) && weight > 0)
      position_.fence = position_.front = after(position_.front, 2 * gpu().branch_latency / 3);
    if (weight > 0 && price.demand[Unit::issue] > 0 && !is_thinned) position_.front = later(position_.front, moment);
    if (price.branches) position_.fence = position_.front = later(position_.front, ready);
    if (node->is(Opcode::barrier)) position_.fence = position_.front = after(position_.front, gpu().barrier_latency);
    for (const Node* part : node->parts) ready_[part->number] = ready;
  }

  // An asynchronous copy holds nothing up until its batch is waited for.
  void follow_copies(const Node* node) {
    const auto service = static_cast<Service>(node->effect->variant);
    if (service == Service::commit_copies) batches_.emplace_back();
    if (service != Service::await_copies) return;
    const std::size_t left_running = node->inputs[0]->is_constant() ? node->inputs[0]->value : 0;
    for (; batches_.size() > left_running + 1; batches_.pop_front())
      position_.front = later(position_.front, batches_.front());
    position_.fence = position_.front;
  }

  // A branch takes about half its latency even if its condition has long been known.
  void branch(const Node* node, const Chain& condition) {
    const Loop* loop = study_.loop_of(node->block);
    if (loop != nullptr && loop->test == node && loop->is_only_counted() && loop->exits == 1 && loop->unrolling > 1)
      return;
    const double latency = gpu().branch_latency;
    position_.fence = position_.front =
        later(after(position_.front, latency / 2), after(condition, latency - gpu().float_latency));
  }

  // The loops that move an access along its array make one sweep. The next sweep comes to the same elements again.
  unsigned sweep_of(const Node* access) const {
    unsigned sweep = 0;
    const LoopSet moving = study_.facts(access->inputs[0]).varies;
    for (const Loop* loop = study_.loop_of(access->block); loop != nullptr && (moving & loop->bit) != 0;
         loop = loop->outer)
      sweep = sweeps_.at(loop);
    return sweep;
  }

  // Within one array and at a constant step, the compiler can tell the rounds' elements apart.
  bool must_follow(const Node* access, const LastStore& last) const {
    const Node* store = last.node;
    const Loop* loop = study_.loop_of(access->block);
    const Facts& address = study_.facts(access->inputs[0]);
    const bool is_stepping = loop != nullptr && (address.varies & loop->bit) != 0 && loop->holds(store->block);
    if (study_.is_in_registers(access))
      return (!is_stepping || last.sweep != sweep_of(access)) && study_.may_alias(access, store);
    const bool is_regular = is_stepping && ((address.irregular | address.strided) & loop->bit) == 0;
    if (is_regular && access->inputs[0] == store->inputs[0]) return false;
    return (is_stepping && access->inputs[0] == store->inputs[0]) || study_.may_alias(access, store);
  }

  Chain order_access(const Node* node, Chain moment, double weight) {
    constexpr std::size_t most_remembered = 16;
    for (const LastStore& store : stores_) {
      const bool may_matter = weight > 0 || node->is(Opcode::load);
      // One that starts after all that has come before lies on another path, such as the way out of the loop.
      const bool is_on_path = store.start.cycles <= position_.front.cycles || study_.is_in_registers(store.node) ||
                              weights_[store.node->number - 1] == 0;
      if (may_matter && is_on_path && must_follow(node, store)) moment = later(moment, store.start);
    }
    if (!writes(node->effect->site.action)) return moment;
    LastStore latest{node, moment, sweep_of(node)};
    if (const auto earlier = std::ranges::find(stores_, node, &LastStore::node); earlier != stores_.end()) {
      if (study_.is_in_registers(node)) latest.start = later(latest.start, earlier->start);
      stores_.erase(earlier);
    }
    if (stores_.size() == most_remembered) stores_.erase(stores_.begin());
    stores_.push_back(latest);
    return moment;
  }

  Chain note_load(const Node* node, const Chain& moment, double weight) {
    const Memory memory = Study::memory_of(node);
    const Loop* loop = study_.loop_of(node->block);
    const bool has_left_loop =
        loop != nullptr && !loop->is_flat && weight < 1 && node->source.pricing != Pricing::by_hardware;
    if (memory == Memory::shared || memory == Memory::constant || has_left_loop) return moment;
    // If it comes here twice, all its copies share the wait.
    double copies = weight;
    for (; loop != nullptr; loop = loop->outer) copies *= (copied_ & loop->bit) != 0 ? loop->overlap : 1;
    auto& loads = loads_by_wait_[std::lround(moment.waits)];
    const auto [entry, is_new] = loads.try_emplace(node->effect->index, 1);
    if (!is_new) entry->second = std::max(entry->second, copies);
    return {moment.cycles, moment.waits + 1};
  }

  static void add_wait(EffectCost& stretch, const std::map<std::uint32_t, double>& loads, double times) {
    SharedWait& wait = stretch.waits.emplace_back(SharedWait{times, {}});
    for (const auto& [effect, copies] : loads) wait.loads.push_back({effect, copies});
    stretch.chain.waits += wait.times;
  }

  const Study& study_;
  Listing& listing_;
  std::vector<double> weights_;
  std::vector<Price> prices_;
  std::vector<Chain> ready_;    // by node
  std::vector<Position> ends_;  // by block
  Position position_;
  Chain last_meeting_;
  std::deque<Chain> batches_{Chain()};  // when each batch of asynchronous copies arrives; the last is still open
  Leftover leftover_;
  LoopSet copied_ = 0;  // the loops in which this round stands for the later copies
  std::vector<LastStore> stores_;
  std::map<const Loop*, unsigned> sweeps_;  // a new number each time that the loop is entered
  unsigned sweep_count_ = 0;
  std::map<long, std::map<std::uint32_t, double>> loads_by_wait_;  // and their copies
  std::map<std::pair<std::uint32_t, long>, double> waits_;         // how often each stretch has each
};

}  // namespace

void find_chains(const Study& study, Listing& listing) { ChainWalk(study, listing).walk_all(); }

}  // namespace gpulab::sim::listing
