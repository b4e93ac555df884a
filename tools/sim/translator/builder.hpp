// Adds effects to the end of a graph.
#pragma once

#include <functional>

#include "graph.hpp"

namespace gpulab::sim::translator {

using Nodes = std::vector<Node*>;

class Builder {
 public:
  explicit Builder(Graph& built) : graph(built) { start(graph.add_block()); }

  // The block follows those before it, and gets what is added from now on.
  void start(Block* block);
  bool has_ended() const { return current_ == nullptr; }

  template <class Variant = int>
  Node* add(Opcode opcode, Nodes inputs = {}, Variant variant = {}) {
    return append({opcode, static_cast<std::uint8_t>(variant), site}, std::move(inputs));
  }
  Node* service(Service which, Nodes inputs, bool is_wide);
  // A result for each of `are_wide`.
  Nodes receive(const std::vector<bool>& are_wide);
  void jump(Block* target);
  void branch(Node* condition, Block* target, Block* otherwise);
  void fail(Failure failure, std::string text = "", Nodes inputs = {});
  void only_if(Node* condition, const std::function<void()>& body);

  // One access of 1, 2, 4, 8 or 16 bytes. The last has four words, and the others one value.
  Node* load_piece(Node* address, std::size_t bytes, Action action = Action::read);
  Node* store_piece(Node* address, std::size_t bytes, const Nodes& words, Action action = Action::write);
  // A number, in as many pieces as its alignment asks for.
  Node* load(Node* address, std::size_t bytes, std::size_t alignment = 8, Action action = Action::read);
  void store(Node* address, std::size_t bytes, Node* value, std::size_t alignment = 8, Action action = Action::write);
  Node* atomic(AtomicOp op, Number number, Scope scope, std::size_t bytes, Nodes address_and_values);
  void fence(Scope scope) { add(Opcode::fence)->effect->scope = scope; }

  void copy(Node* to, Node* from, Node* bytes, std::size_t alignment, bool is_awaited_later = false);
  void fill(Node* to, Node* byte, Node* bytes, std::size_t alignment);
  // Room for one value. It ends up in a register.
  Node* add_temporary() { return graph.add_local({"", 8}); }

  Graph& graph;
  Site site;  // of what is added

 private:
  using MovePiece = std::function<void(Node* offset, std::size_t bytes)>;

  Node* append(Effect effect, Nodes inputs);
  Node* access(Opcode opcode, Action action, std::size_t bytes, Nodes inputs);
  void end(Opcode opcode, Nodes inputs, std::vector<Block*> successors);
  void for_each_piece(Node* bytes, std::size_t alignment, const MovePiece& move);

  Block* current_ = nullptr;
};

}  // namespace gpulab::sim::translator
