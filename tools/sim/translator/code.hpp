// What the translator makes of a device function, and the engine runs: instructions that each work on a whole warp.
#pragma once

#include <algorithm>
#include <cstring>
#include <deque>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "arithmetic.hpp"
#include "report/site.hpp"

namespace gpulab::sim {

// Every value is a row of 32 lanes, of 32 or of 64 bits each, in one of four banks.
enum class Bank : std::uint8_t {
  frame,    // the warp's own; a write leaves the lanes that are not active alone
  scratch,  // for what is used before the warp can branch or wait
  constants,
  arguments,  // of the kernel
};

struct Operand {
  bool operator==(const Operand&) const = default;

  std::uint32_t offset = 0;
  Bank bank = Bank::frame;
  bool is_wide = false;
};

// With each: its inputs -> its results.
enum class Opcode : std::uint8_t {
  compute,
  special,        // -> a Special
  local_address,  // -> that of a local variable
  jump,
  branch,   // condition
  call,     // the function's address, arguments
  leave,    // what it returns; with a variant of 1 the thread ends
  receive,  // -> what the last call, leave or meet has sent
  load,     // address, the pointer that was indexed -> up to four words, or one wide value
  store,    // address, the pointer that was indexed, the same words
  atomic,   // address, the pointer that was indexed, value, expected -> old value
  fence,
  barrier,         // predicate, number, threads; it sends the threads with a true predicate, and those with a false one
  meet,            // mask, value, lane, bounds; it sends a value, and whether a shuffle's lane was within the bounds
  matrix_product,  // the registers of A, B and C, as floats -> those of D
  check,           // a value, its limit
  excuse,          // the thread is leaving by `return`, so barriers need not wait for it
  declare,         // a variable begins with no value; with a variant of 1 it is a struct. Promotion removes these.
  fail,            // the text of an assertion
  service,
};

enum class Special : std::uint8_t {
  thread_x,
  thread_y,
  thread_z,
  block_x,
  block_y,
  block_z,
  block_width,
  block_height,
  block_depth,
  grid_width,
  grid_height,
  grid_depth,
  lane,
  warp,
  multiprocessor,
  dynamic_shared_bytes,
  is_cooperative,
};

enum class AtomicOp : std::uint8_t {
  add,
  exchange,
  min,
  max,
  increment,
  decrement,
  bit_and,
  bit_or,
  bit_xor,
  compare_and_swap,
  load,
  store
};

enum class Number : std::uint8_t { unsigned_integer, signed_integer, real, bfloat };
enum class Scope : std::uint8_t { block, device };
enum class BarrierKind : std::uint8_t { block, arrive, grid };

enum class WarpOp : std::uint8_t {
  sync,
  gather,  // as `sync`, but it orders no accesses
  shuffle,
  shuffle_up,
  shuffle_down,
  shuffle_xor,
  ballot,
  all,
  any,
  uniform,
  match_any,
  match_all,
  add,
  min,
  max,
  bit_and,
  bit_or,
  bit_xor,
};

enum class Check : std::uint8_t { divisor, member_index, shuffle_width };
enum class Failure : std::uint8_t { assertion, trap, missing_return, unsupported };

enum class Service : std::uint8_t {
  print,     // format, arguments -> their number
  allocate,  // bytes -> address
  release,   // address
  clock,
  sleep,
  launch,  // kernel, arguments, configuration -> error
  last_error,
  tile_product,  // three local arrays, m, n, k, whether they hold integers
  spread_rows,   // the four words of a row, whether to transpose -> a register for each matrix
  active_mask,
  commit_copies,
  await_copies,  // how many groups may be left
};

struct LocalVariable {
  std::string name;
  std::size_t bytes = 0;
  std::size_t element_bytes = 0;
  bool is_users_array = false;
  bool is_aggregate = false;
  std::vector<std::size_t> wide_fields{};  // where the words of those with 4 or 8 bytes start
  // If it stays in memory.
  std::size_t start = 0;  // in its frame
  std::uint32_t id = 0;
};

// Where a kernel's pointer comes from: an argument, or the address of a variable.
struct Root {
  std::uint64_t pointer_in(std::span<const std::byte> arguments) const {
    std::uint64_t pointer = value;
    if (is_argument) std::memcpy(&pointer, &arguments[value], std::min(sizeof pointer, arguments.size() - value));
    return pointer;
  }

  bool is_argument;
  std::uint64_t value;  // the offset among the arguments, or the address
  auto operator<=>(const Root&) const = default;
};

// All that a pointer can come from.
struct Roots {
  bool may_be_shared() const;
  bool may_be_global() const;

  std::vector<Root> known;
  std::vector<const LocalVariable*> locals;
  bool has_unknown = false;
};

namespace translator {
struct Node;
}
struct Listing;

// All that is known of an instruction that does more than compute.
struct Effect {
  template <class Enum>
  Enum kind() const {
    return static_cast<Enum>(variant);
  }

  Opcode opcode;
  std::uint8_t variant = 0;  // one of the enumerations above
  Site site{};
  std::uint32_t index = 0;  // among its function's effects
  std::vector<Operand> inputs{};
  std::vector<Operand> results{};
  std::string text{};  // for a finding

  // Of an access. `site` has its action and its size.
  Number number = Number::unsigned_integer;
  Scope scope = Scope::device;
  std::int64_t offset = 0;        // added to the address
  std::uint32_t copy_offset = 0;  // where it lies in a struct that is copied whole
  std::uint32_t copy_bytes = 0;
  std::uint32_t alignment = 1;
  std::uint32_t counted_bytes = 0;  // of the request that a GPU would make for it; 0 if it would make none
  bool is_deferred = false;         // the store of an asynchronous copy
  bool is_awaited_later = false;    // its load
  bool is_quiet = false;            // a load that no store to the same shared array can meet between two barriers
  const translator::Node* address = nullptr;
  Roots roots{};

  const Site* first_half = nullptr;  // of an atomic that changes a word: another that has just read it
  bool finds_function = false;       // a load of an address that is then called
  bool draws_tickets = false;        // an atomic that hands out the jobs of a queue
  bool is_in_loop = false;
  bool is_blind = false;    // nothing uses its result
  bool is_vote = false;     // a barrier that counts predicates
  SourceLine block_line{};  // where the block begins that this ends
};

struct Instruction {
  Operation::Run run = nullptr;  // null unless it computes
  Operand result{};
  Operand a{};
  Operand b{};
  Operand c{};
  const Operation* operation = nullptr;
  const Effect* effect = nullptr;
  Opcode opcode = Opcode::compute;
  std::uint32_t target = 0;     // of a jump, or of a branch whose condition holds; or a Special, or a local variable
  std::uint32_t otherwise = 0;  // or where the local variable starts
};

// The unit in which banks are allocated: a row of 32-bit values.
struct alignas(64) Row {
  Lanes<std::uint32_t> lanes;
};

struct ArgumentPiece {
  std::size_t offset;
  std::size_t bytes;
  Operand place{};
};

struct Function {
  std::string name;
  std::set<std::string> source_paths;  // of the user's files that it has lines in
  std::vector<Instruction> code;
  std::vector<Row> constants;
  std::map<std::uint32_t, const Effect*>
      unset_constants;  // by offset, those that stand for a declaration with no value
  std::size_t frame_rows = 0;
  std::size_t scratch_rows = 0;
  std::size_t local_bytes = 0;
  std::size_t array_bytes = 0;  // those of `local_bytes` that a GPU would also keep on its stack
  unsigned calls = 0;
  bool has_fast_maths = false;
  std::uint32_t effect_count = 0;

  // Of a kernel.
  bool is_kernel = false;
  std::vector<ArgumentPiece> arguments;
  std::size_t argument_rows = 0;
  std::vector<Root> written;
  std::set<Root> restricted;     // the arguments that are declared __restrict__
  bool writes_anywhere = false;  // some store's root is not known
  bool has_fences = false;
  bool is_plain = true;  // it only computes, loads, stores and meets; so its blocks can interact only by a race

  std::shared_ptr<const Listing> listing;
  std::shared_ptr<void> graph;  // owns the effects, and the nodes that they point to
};

}  // namespace gpulab::sim
