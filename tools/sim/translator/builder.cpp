#include "builder.hpp"

#include <algorithm>

namespace gpulab::sim::translator {

void Builder::start(Block* block) {
  if (current_ != nullptr) jump(block);
  graph.blocks.push_back(current_ = block);
}

Node* Builder::append(Effect effect, Nodes inputs) {
  if (current_ == nullptr) start(graph.add_block());
  if (current_->first_line.number == 0) current_->first_line = site.line;
  Node* node = current_->effects.emplace_back(graph.add_effect(std::move(effect), std::move(inputs)));
  if (node->is(Opcode::leave) || node->is(Opcode::fail)) current_ = nullptr;
  return node;
}

// What it reads, such as a string, it reads by the byte.
Node* Builder::service(Service which, Nodes inputs, bool is_wide) {
  Node* node = add(Opcode::service, std::move(inputs), which);
  node->effect->site.bytes = 1;
  return graph.add_part(node, is_wide);
}

Nodes Builder::receive(const std::vector<bool>& are_wide) {
  Node* received = add(Opcode::receive);
  for (const bool is_wide : are_wide) graph.add_part(received, is_wide);
  return received->parts;
}

void Builder::end(Opcode opcode, Nodes inputs, std::vector<Block*> successors) {
  add(opcode, std::move(inputs));
  std::exchange(current_, nullptr)->successors = std::move(successors);
}

void Builder::jump(Block* target) { end(Opcode::jump, {}, {target}); }

void Builder::branch(Node* condition, Block* target, Block* otherwise) {
  if (condition->is_constant() || target == otherwise) return jump(condition->value != 0 ? target : otherwise);
  end(Opcode::branch, {condition}, {target, otherwise});
}

void Builder::fail(Failure failure, std::string text, Nodes inputs) {
  add(Opcode::fail, std::move(inputs), failure)->effect->text = std::move(text);
}

void Builder::only_if(Node* condition, const std::function<void()>& body) {
  Block* inside = graph.add_block();
  Block* after = graph.add_block();
  branch(condition, inside, after);
  start(inside);
  body();
  start(after);
}

Node* Builder::access(Opcode opcode, Action action, std::size_t bytes, Nodes inputs) {
  Node* node = add(opcode, std::move(inputs));
  node->effect->site.action = action;
  node->effect->site.bytes = bytes;
  node->effect->site.is_signal = action == Action::volatile_write;
  node->effect->counted_bytes = static_cast<std::uint32_t>(bytes);
  return node;
}

Node* Builder::load_piece(Node* address, std::size_t bytes, Action action) {
  Node* node = access(Opcode::load, action, bytes, {address});
  for (std::size_t word = 0; word < (bytes == 16 ? 4 : 1); ++word) graph.add_part(node, bytes == 8);
  return node;
}

Node* Builder::store_piece(Node* address, std::size_t bytes, const Nodes& words, Action action) {
  Nodes inputs{address};
  for (Node* word : words) inputs.push_back(graph.resized(word, bytes == 8));
  return access(Opcode::store, action, bytes, inputs);
}

Node* Builder::load(Node* address, std::size_t bytes, std::size_t alignment, Action action) {
  const std::size_t piece = std::min(bytes & -bytes, alignment);
  Node* value = graph.constant(0, bytes > 4);
  for (std::size_t offset = 0; offset < bytes; offset += piece) {
    Node* loaded = load_piece(graph.integer("add", address, offset), piece, action);
    loaded->effect->alignment = static_cast<std::uint32_t>(alignment);
    Node* part = loaded->parts[0];
    value = graph.integer("or", value, graph.integer("shl", graph.resized(part, bytes > 4), 8 * offset));
  }
  return value;
}

void Builder::store(Node* address, std::size_t bytes, Node* value, std::size_t alignment, Action action) {
  const std::size_t piece = std::min(bytes & -bytes, alignment);
  for (std::size_t offset = 0; offset < bytes; offset += piece) {
    store_piece(graph.integer("add", address, offset), piece,
                {piece == bytes ? value : graph.bytes_of(value, offset, piece)}, action);
  }
}

Node* Builder::atomic(AtomicOp op, Number number, Scope scope, std::size_t bytes, Nodes address_and_values) {
  address_and_values.resize(3, graph.constant(0));
  for (Node*& input : address_and_values) input = graph.resized(input, true);
  Node* node = access(Opcode::atomic, op == AtomicOp::load ? Action::atomic_read : Action::atomic, bytes,
                      std::move(address_and_values));
  node->effect->variant = static_cast<std::uint8_t>(op);
  node->effect->number = number;
  node->effect->site.is_signal = op == AtomicOp::store || op == AtomicOp::exchange;
  node->effect->site.has_block_scope = scope == Scope::block;
  return graph.truncated(graph.add_part(node, true), static_cast<unsigned>(8 * bytes));
}

void Builder::for_each_piece(Node* bytes, std::size_t alignment, const MovePiece& move) {
  constexpr std::size_t most_unrolled_pieces = 256;
  const std::size_t widest = std::min<std::size_t>(alignment, 16);
  if (bytes->is_constant() && bytes->value <= most_unrolled_pieces * widest) {
    for (std::size_t offset = 0, piece = widest; offset < bytes->value; offset += piece) {
      piece = std::min(piece, std::bit_floor(bytes->value - offset));
      move(graph.constant(offset, true), piece);
    }
    return;
  }
  const std::size_t piece = bytes->is_constant() ? std::min(widest, bytes->value & -bytes->value) : 1;
  Node* done = add_temporary();
  store(done, 8, graph.constant(0, true));
  Block* test = graph.add_block();
  start(test);
  Node* offset = load(done, 8);
  only_if(graph.integer("lt.u", offset, graph.resized(bytes, true)), [&] {
    move(offset, piece);
    store(done, 8, graph.integer("add", offset, piece));
    jump(test);
  });
}

void Builder::copy(Node* to, Node* from, Node* bytes, std::size_t alignment, bool is_awaited_later) {
  Node* one = graph.constant(1);
  for_each_piece(bytes, alignment, [&](Node* offset, std::size_t piece) {
    Node* loaded = load_piece(graph.compute("index.b64", from, offset, one), piece);
    Effect& load = *loaded->effect;
    load.is_awaited_later = is_awaited_later;
    // A struct's padding is never written, and copying it is no mistake.
    load.copy_offset = offset->is_constant() ? static_cast<std::uint32_t>(offset->value) : 0;
    load.copy_bytes = offset->is_constant() ? static_cast<std::uint32_t>(bytes->value) : UINT32_MAX;
    store_piece(graph.compute("index.b64", to, offset, one), piece, loaded->parts)->effect->copy_bytes =
        load.copy_bytes;
  });
}

void Builder::fill(Node* to, Node* byte, Node* bytes, std::size_t alignment) {
  Node* word = graph.integer("mul", byte, 0x01010101);
  for_each_piece(bytes, alignment, [&](Node* offset, std::size_t piece) {
    Node* value =
        piece == 8 ? graph.compute("pack", word, word) : graph.bytes_of(word, 0, std::min<std::size_t>(piece, 4));
    store_piece(graph.compute("index.b64", to, offset, graph.constant(1)), piece, Nodes(piece == 16 ? 4 : 1, value));
  });
}

}  // namespace gpulab::sim::translator
