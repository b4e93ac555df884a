// PTX's instructions that touch memory.
#include <map>

#include "memory/addresses.hpp"
#include "ptx.hpp"

namespace gpulab::sim::translator {
namespace {

Node* generic_address(Graph& graph, Node* address, bool is_shared) {
  return is_shared ? graph.compute("from.shared", graph.resized(address, false)) : graph.resized(address, true);
}

Scope scope_of(const Mnemonic& mnemonic) { return mnemonic.has("cta") ? Scope::block : Scope::device; }
std::size_t vector_length(const Mnemonic& mnemonic) { return mnemonic.has("v4") ? 4 : mnemonic.has("v2") ? 2 : 1; }

Node* ordered_atomic(Builder& builder, const Mnemonic& mnemonic, AtomicOp op, Nodes inputs) {
  const PtxType type = mnemonic.type();
  if (type.name.ends_with("x2")) mnemonic.refuse();
  const Number number = type.name == "bf16" ? Number::bfloat
                        : type.kind == 'f'  ? Number::real
                        : type.kind == 's'  ? Number::signed_integer
                                            : Number::unsigned_integer;
  if (mnemonic.has("release") || mnemonic.has("acq_rel")) builder.fence(scope_of(mnemonic));
  Node* old = builder.atomic(op, number, scope_of(mnemonic), type.bits / 8, std::move(inputs));
  if (mnemonic.has("acquire") || mnemonic.has("acq_rel")) builder.fence(scope_of(mnemonic));
  return old;
}

bool is_atomic_access(const Mnemonic& mnemonic) {
  return !mnemonic.which({"relaxed", "acquire", "release"}).empty() && vector_length(mnemonic) == 1;
}

Nodes lower_load(Builder& builder, const Mnemonic& ld, Node* address) {
  if (is_atomic_access(ld)) return {ordered_atomic(builder, ld, AtomicOp::load, {address})};
  Graph& graph = builder.graph;
  const std::size_t element = ld.type().bits / 8;
  const std::size_t bytes = element * vector_length(ld);
  if (bytes > 16) ld.refuse();
  const bool is_volatile = !ld.which({"volatile", "relaxed", "acquire", "cv"}).empty();
  const Node* load = builder.load_piece(address, bytes, is_volatile ? Action::atomic_read : Action::read);
  // Our own word. A fetch from a texture is not among a GPU's requests to global memory.
  if (ld.has("texture")) load->effect->counted_bytes = 0;
  const Nodes& words = load->parts;
  Nodes elements;
  for (std::size_t offset = 0; offset < bytes; offset += element) {
    Node* value = bytes < 16     ? graph.bytes_of(words[0], offset, element)
                  : element == 4 ? words[offset / 4]
                                 : graph.compute("pack", words[offset / 4], words[offset / 4 + 1]);
    elements.push_back(ld.type().kind == 's' ? graph.with_sign(value, ld.type().bits) : value);
  }
  return elements;
}

void lower_store(Builder& builder, const Mnemonic& st, const Nodes& inputs) {
  if (is_atomic_access(st)) return static_cast<void>(ordered_atomic(builder, st, AtomicOp::store, inputs));
  Graph& graph = builder.graph;
  const std::size_t element = st.type().bits / 8;
  const std::size_t bytes = element * vector_length(st);
  if (bytes > 16) st.refuse();
  Nodes words(bytes == 16 ? 4 : 1, graph.constant(0, bytes == 8));
  for (std::size_t offset = 0; offset < bytes; offset += element) {
    Node* value = graph.truncated(inputs.at(1 + offset / element), st.type().bits);
    if (bytes == 16) {
      for (std::size_t word = 0; word < element / 4; ++word)
        words[offset / 4 + word] = graph.bytes_of(value, 4 * word, 4);
    } else {
      words[0] = graph.integer("or", words[0], graph.integer("shl", graph.resized(value, bytes == 8), 8 * offset));
    }
  }
  const bool is_volatile = !st.which({"volatile", "relaxed", "release"}).empty();
  builder.store_piece(inputs[0], bytes, words, is_volatile ? Action::volatile_write : Action::write);
}

Node* lower_atomic(Builder& builder, const Mnemonic& atom, Nodes inputs) {
  static const std::map<std::string, AtomicOp> ops{{"add", AtomicOp::add},
                                                   {"sub", AtomicOp::add},
                                                   {"exch", AtomicOp::exchange},
                                                   {"min", AtomicOp::min},
                                                   {"max", AtomicOp::max},
                                                   {"inc", AtomicOp::increment},
                                                   {"dec", AtomicOp::decrement},
                                                   {"and", AtomicOp::bit_and},
                                                   {"or", AtomicOp::bit_or},
                                                   {"xor", AtomicOp::bit_xor},
                                                   {"cas", AtomicOp::compare_and_swap}};
  if (atom.has("cas")) std::swap(inputs.at(1), inputs.at(2));
  // PTX has no such atomic, but CUDA has.
  if (atom.has("sub")) inputs.at(1) = builder.graph.integer("mul", inputs.at(1), UINT64_MAX);
  for (const auto& [word, op] : ops) {
    if (atom.has(word)) return ordered_atomic(builder, atom, op, inputs);
  }
  atom.refuse();
}

// The source is read at once, and the store waits for cp.async.wait_group.
void lower_async_copy(Builder& builder, const Mnemonic& cp, const Nodes& inputs) {
  Graph& graph = builder.graph;
  if (cp.has("commit_group") || cp.has("wait_all")) builder.add(Opcode::service, {}, Service::commit_copies);
  if (cp.has("wait_group") || cp.has("wait_all"))
    builder.add(Opcode::service, {inputs.empty() ? graph.constant(0) : graph.resized(inputs[0], false)},
                Service::await_copies);
  if (!cp.which({"commit_group", "wait_group", "wait_all"}).empty()) return;
  if (cp.has("bulk") || cp.has("mbarrier") || !inputs.at(2)->is_constant()) cp.refuse();
  const std::size_t bytes = inputs[2]->value;
  Node* staged = graph.add_local({"", 16});
  Node* present = graph.resized(inputs.size() > 3 ? inputs[3] : inputs[2], true);
  builder.fill(staged, graph.constant(0), inputs[2], bytes);
  builder.only_if(graph.integer("eq", present, bytes),
                  [&] { builder.copy(staged, inputs[1], inputs[2], bytes, /*is_awaited_later=*/true); });
  if (inputs.size() > 3) {
    builder.only_if(graph.integer("lt.u", present, bytes), [&] {
      Node* partial = graph.add_local({"", 16});
      builder.fill(partial, graph.constant(0), inputs[2], bytes);
      builder.copy(partial, inputs[1], present, 1, /*is_awaited_later=*/true);
      builder.copy(staged, partial, inputs[2], bytes);
    });
  }
  Node* to = generic_address(graph, inputs[0], true);
  builder.store_piece(to, bytes, builder.load_piece(staged, bytes)->parts)->effect->is_deferred = true;
}

Node* lower_space_test(Graph& graph, const Mnemonic& isspacep, Node* address) {
  Node* is_local = graph.integer("lt.s", address, std::uint64_t{0});
  Node* is_shared =
      graph.integer("lt.u", graph.integer("sub", address, first_shared_id << id_shift), shared_ids << id_shift);
  if (isspacep.has("global")) return graph.integer("xor", graph.integer("or", is_local, is_shared), 1);
  return isspacep.has("local") ? is_local : isspacep.has("shared") ? is_shared : graph.constant(0);
}

}  // namespace

std::optional<Nodes> lower_ptx_memory(Builder& builder, const Mnemonic& mnemonic, Nodes inputs) {
  Graph& graph = builder.graph;
  const std::string& head = mnemonic.head;
  if (head == "prefetch" || head == "prefetchu") return Nodes();
  // For <cuda/atomic>. Its words are numbers: an AtomicOp, a Number, a size, and whether it is of a block.
  if (head == "atomic") {
    const auto word = [&](std::size_t index) { return std::stoul(mnemonic.words.at(index)); };
    return Nodes{graph.resized(builder.atomic(static_cast<AtomicOp>(word(0)), static_cast<Number>(word(1)),
                                              word(3) != 0 ? Scope::block : Scope::device, word(2), inputs),
                               true)};
  }
  if (head == "cp") return lower_async_copy(builder, mnemonic, inputs), Nodes();
  if (head == "isspacep") return Nodes{lower_space_test(graph, mnemonic, inputs.at(0))};
  if (head == "cvta") {
    if (mnemonic.has("to") && mnemonic.has("shared"))
      return Nodes{graph.resized(graph.compute("to.shared", inputs.at(0)), mnemonic.type().bits > 32)};
    return Nodes{generic_address(graph, inputs.at(0), mnemonic.has("shared"))};
  }
  if (head != "ld" && head != "ldu" && head != "st" && head != "atom" && head != "red") return std::nullopt;
  inputs.at(0) = generic_address(graph, inputs.at(0), mnemonic.has("shared"));
  if (head == "st") return lower_store(builder, mnemonic, inputs), Nodes();
  return head[0] == 'l' ? lower_load(builder, mnemonic, inputs[0]) : Nodes{lower_atomic(builder, mnemonic, inputs)};
}

}  // namespace gpulab::sim::translator
