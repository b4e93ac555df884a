#include "transfer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "devices.hpp"
#include "host_access.hpp"
#include "host_objects.hpp"
#include "measuring.hpp"
#include "memory/memory.hpp"

namespace gpulab::sim {
namespace {

struct End {
  End(Endpoint endpoint, Shape its_shape)
      : first(address_of(endpoint.address)),
        pitch(its_shape.rows == 1 ? its_shape.width : endpoint.pitch),
        shape(its_shape),
        region(find_region(first)),
        is_symbol(endpoint.is_symbol),
        room(endpoint.room) {}

  std::size_t span() const { return (shape.rows - 1) * pitch + shape.width; }
  std::size_t offset(std::size_t row_index = 0) const { return first + row_index * pitch - region->address; }
  Range range(std::size_t row_index) const { return {offset(row_index), offset(row_index) + shape.width}; }
  std::byte* row(std::size_t index) const {
    return region != nullptr ? region->data + offset(index)
                             : static_cast<std::byte*>(as_pointer(first + index * pitch));
  }
  CopyEnd for_estimate() const { return {region, region == nullptr ? Range() : Range{offset(), offset() + bytes()}}; }
  std::size_t bytes() const { return shape.width * shape.rows; }
  bool is_set() const { return first != 0 && !was_never_set(first); }
  bool is_on_device() const { return region != nullptr && !region->host_can_reach(); }
  bool is_on_host() const { return region == nullptr || region->space == Space::pinned; }

  Address first;
  std::size_t pitch;
  Shape shape;
  Region* region;  // null for the host's own, pageable memory
  bool is_symbol;
  std::size_t room;
};

constexpr const char* size_cure =
    "the size is in bytes, and both arrays must be at least that large. Give a pointer itself, with no &, and a "
    "vector's data().";

void require_in_host_memory(const End& end, const char* role, const Work& call) {
  if (end.first == 0 || !is_mapped(end.first)) {
    reject(Kind::bad_copy, call,
           {fmt::format("The {} of {} is {}.", role, call.name,
                        end.first == 0             ? "a null pointer"
                        : was_never_set(end.first) ? "a pointer that was never set"
                                                   : "a pointer to nothing"),
            "allocate it first, and check that this succeeded."});
  }
  if (const Site* freed_at = where_host_freed(end.row(0))) {
    reject(
        Kind::use_after_free, call,
        {fmt::format("The {} of {} is an array on the host that was freed at {}.", role, call.name, place_of(freed_at)),
         "free it after its last use."});
  }
  const std::size_t room = std::min(end.room, room_on_host(end.row(0)));
  if (end.span() <= room && is_mapped(end.first + end.span() - 1) &&
      (room != SIZE_MAX || !runs_over_a_call({end.row(0), end.span()})))
    return;
  reject(Kind::bad_copy, call,
         {fmt::format("{} is given a size of {} bytes, but its {} on the host has {}.", call.name, end.span(), role,
                      room != SIZE_MAX ? fmt::format("only {}", room) : "fewer"),
          size_cure});
}

void refuse_stand_in(const End& end, const char* role, const Work& call) {
  const Region* variable = variable_with_stand_in(end.first).first;
  if (variable == nullptr) return;
  reject(Kind::bad_copy, call,
         {fmt::format("The {} of {} is {}. On the host that name is only a stand-in, with another address.", role,
                      call.name, variable->describe()),
          "use cudaMemcpyToSymbol or cudaMemcpyFromSymbol, or get its address with cudaGetSymbolAddress."});
}

void require_valid(const End& end, const char* role, const Work& call) {
  require(end.shape.width <= end.pitch, cudaErrorInvalidPitchValue,
          "the width is more than the pitch; both are in bytes");
  const Region* region = end.region;
  if (region == nullptr) return require_in_host_memory(end, role, call);
  if (region->freed_at != nullptr) {
    reject(Kind::use_after_free, call,
           {fmt::format("The {} of {} is {}, which were freed at {}.", role, call.name, region->describe(),
                        place_of(region->freed_at)),
            "free it after its last use."});
  }
  if (!region->holds(end.first, end.span())) {
    reject(Kind::bad_copy, call,
           {fmt::format("{} is given a size of {} bytes, from byte {} of its {}. That is {}{}.", call.name, end.span(),
                        region->offset_of(end.first), role, region->describe(),
                        region->is_variable() ? fmt::format(", of {} bytes", region->size) : ""),
            size_cure});
  }
}

// Managed and pinned memory may stand on either side.
void require_direction(const End& to, const End& from, cudaMemcpyKind kind, const Work& call) {
  constexpr std::array names{"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
                             "cudaMemcpyDeviceToDevice"};
  if (kind == cudaMemcpyDefault) return;
  require(static_cast<unsigned>(kind) < names.size(), cudaErrorInvalidMemcpyDirection, "that is not a direction");
  const auto fits = [](const End& end, bool says_device) {
    return says_device ? end.region != nullptr : !end.is_on_device();
  };
  if (fits(to, (kind & 1) != 0) && fits(from, (kind & 2) != 0)) return;
  for (const End& end : {to, from}) {
    const void* held = nullptr;
    if (end.region == nullptr && is_mapped(end.first) && end.first % sizeof(held) == 0)
      std::memcpy(static_cast<void*>(&held), end.row(0), sizeof(held));
    if (const Region* region = find_region(held);
        region != nullptr && region->address == address_of(held) && to.is_on_host() && from.is_on_host()) {
      reject(Kind::bad_copy, call,
             {fmt::format("{} is given the address of the host's variable that points to {}.", call.name,
                          region->describe()),
              "give it the pointer itself, with no &."});
    }
  }
  const auto name = [](const End& end) {
    return end.is_on_host() ? "host memory" : "device memory (" + end.region->describe() + ')';
  };
  const Explanation explanation{
      fmt::format("{} is told {}, but it copies from {} to {}.", call.name, names.at(kind), name(from), name(to)),
      fmt::format("{}say {}.",
                  to.is_symbol || from.is_symbol || to.is_on_host() == from.is_on_host()
                      ? ""
                      : "the destination comes first. Either swap the two pointers, or ",
                  names.at((to.is_on_host() ? 0U : 1U) | (from.is_on_host() ? 0U : 2U)))};
  // A GPU makes a copy within its own memory whichever way it is said to go.
  if (to.is_on_device() && from.is_on_device() && !to.is_symbol && !from.is_symbol)
    return report(Kind::bad_copy, call.site, explanation);
  reject(Kind::bad_copy, call, explanation,
         to.is_symbol || from.is_symbol ? cudaErrorInvalidMemcpyDirection : cudaErrorInvalidValue);
}

bool begin_use(const End& end, Action action, const Work& work, const Clock& finished) {
  return end.region == nullptr ||
         begin_use(*end.region, end.offset(), end.shape, end.pitch, action, work, finished) != nullptr;
}

// What was never written arrives as a pattern that shows.
void pass_on_gaps(const End& to, const End& from, std::size_t row, const Work& work) {
  const Range source = from.range(row);
  from.region->notice_host_writes(source);
  const ByteSet& written = from.region->written;
  std::vector<Range> gaps;
  for (std::size_t at = written.next_absent(source); at < source.end;
       at = written.next_absent({gaps.back().end, source.end}))
    gaps.push_back({at, written.next_present({at, source.end})});
  if (!to.is_on_host()) to.region->written.add(to.range(row));
  for (const Range gap : gaps) {
    const std::size_t into_row = gap.begin - source.begin;
    if (!to.is_on_host())
      to.region->written.remove({to.offset(row) + into_row, to.offset(row) + gap.end - source.begin});
    if (!to.is_on_device()) fill_with_word(to.row(row) + into_row, gap.end - gap.begin, unwritten_word);
  }
  if (!gaps.empty() && to.is_on_host())
    note_gaps_copied_back({to.row(row), to.shape.width}, *from.region, source.begin, work);
}

void move_rows(const End& to, const End& from, const Work& work) {
  const std::size_t width = to.shape.width;
  for (std::size_t row = 0; row < to.shape.rows; ++row) {
    if (from.region == nullptr) clear_unfilled(from.row(row), width);
    std::memmove(to.row(row), from.row(row), width);
    if (to.is_on_host()) forget_host_memory(to.row(row), width);
    if (!from.is_on_host()) {
      pass_on_gaps(to, from, row, work);
    } else if (!to.is_on_host()) {
      to.region->written.add(to.range(row));
    }
  }
}

void note_first_write(const End& to, const Work& work) {
  if (to.region == nullptr) return;
  Region& region = *to.region;
  region.byte_fill = {};
  if (to.shape.rows > 1 || region.first_copy_in.site != nullptr) return;
  region.first_copy_in = work;
  const Range first = region.first_copied = to.range(0);
  // A variable starts as zeros, so its rest may be read. But not if the copy's size is its length, with no sizeof.
  const bool lacks_sizeof =
      region.space == Space::constant && first.begin == 0 && first.end * region.element_bytes == region.size;
  if (lacks_sizeof && std::all_of(region.data + first.end, region.data + region.size,
                                  [](std::byte byte) { return byte == std::byte{}; }))
    region.mark_unwritten({first.end, region.size});
}

}  // namespace

std::byte* begin_use(Region& region, std::size_t offset, Shape shape, std::size_t pitch, Action action,
                     const Work& work, const Clock& finished) {
  if (region.freed_at != nullptr) {
    report(Kind::use_after_free, work.site,
           {fmt::format("A graph's {} uses {}, which were freed at {}.", work.name, region.describe(),
                        place_of(region.freed_at)),
            "free it after the graph's last launch."});
    return nullptr;
  }
  if (pitch == shape.width) shape = {shape.width * shape.rows};
  std::vector<Range> rows;
  rows.reserve(shape.rows);
  for (std::size_t row = 0; row < shape.rows; ++row)
    rows.push_back({offset + row * pitch, offset + row * pitch + shape.width});
  for (const Range row : rows) {
    const std::optional<Clash> clash = region.uses.find_clash(row, action, finished);
    if (!clash || clash->work.time == work.time) continue;
    report(Kind::race, work.site, clash->site, [&]() -> Explanation {
      return {fmt::format("Nothing orders these two accesses to {}:\n{}: {} them, in another stream.\n{}: {} {} them.",
                          region.describe(), place_of(clash->site), clash->who, place_of(work.site), work.name,
                          verb_for(action)),
              "put both in one stream, or wait for the first with cudaStreamSynchronize or cudaStreamWaitEvent."};
    });
    break;
  }
  if (action == Action::read) region.unread_result_of = {};
  note_use(region, {work, action}, std::move(rows));
  return region.data + offset;
}

void copy(const Work& call, Endpoint to_endpoint, Endpoint from_endpoint, Shape shape, cudaMemcpyKind kind,
          cudaStream_t stream, Wait wait) {
  if (shape.width == 0 || shape.rows == 0) return;
  const End to(to_endpoint, shape);
  const End from(from_endpoint, shape);
  refuse_stand_in(to, "destination", call);
  refuse_stand_in(from, "source", call);
  if (to.is_set() && from.is_set()) require_direction(to, from, kind, call);
  require_valid(to, "destination", call);
  require_valid(from, "source", call);
  Stream& queued_in = stream_of(stream, call);
  queue(queued_in, call, [=](const Work& work, const Clock& finished) {
    if (!begin_use(from, Action::read, work, finished) || !begin_use(to, Action::write, work, finished)) return Cost();
    move_rows(to, from, work);
    note_first_write(to, work);
    if (to.is_on_device() && from.is_on_host()) to.region->copied_from = from.row(0);
    if (to.is_on_device() && !from.is_on_device()) account_for_given_array(*to.region);
    if (!to.is_on_device() && from.is_on_device()) note_result_reaches_host();
    if (to.is_on_host() && from.is_on_device() && shape.rows == 1 && from.offset() == 0)
      suspect_short_copy({to.row(0), std::min(to.room, room_on_host(to.row(0)))}, *from.region, shape.width, work);
    const Cost cost = cost_of_copy(to.for_estimate(), from.for_estimate(), to.bytes());
    account_for_copy(cost);
    if (cost.engine == Engine::copy_in) account_for_host_data({from.row(0), from.span()}, cost.bytes);
    return cost;
  });
  // The host waits for a copy into pageable memory even if it is "Async", and never for one within device memory.
  const bool waits = wait == Wait::yes ? !to.is_on_device() || !from.is_on_device() : to.region == nullptr;
  if (waits && !queued_in.capture) wait_for_stream(queued_in);
}

void fill(const Work& call, Endpoint to_endpoint, int value, Shape shape, cudaStream_t stream, Wait wait,
          std::size_t value_bytes) {
  if (shape.width == 0 || shape.rows == 0) return;
  const End to(to_endpoint, shape);
  refuse_stand_in(to, "destination", call);
  require_valid(to, "destination", call);
  if (to.region == nullptr)
    reject(Kind::host_pointer, call,
           {fmt::format("{} is given the host's memory.", call.name),
            "give it the pointer from cudaMalloc, or use memset."});
  Stream& queued_in = stream_of(stream, call);
  queue(queued_in, call, [=](const Work& work, const Clock& finished) {
    if (!begin_use(to, Action::write, work, finished)) return Cost();
    for (std::size_t row = 0; row < shape.rows; ++row) {
      std::memset(to.row(row), value, shape.width);
      for (std::size_t at = 0; value_bytes > 1 && at < shape.width; at += value_bytes)
        std::memcpy(to.row(row) + at, &value, value_bytes);
      to.region->written.add(to.range(row));
    }
    note_first_write(to, work);
    // 0x3F and 0x7F are known ways to get a large number.
    if (value_bytes == 1 && value != 0 && value != -1 && value != 0xFF && value != 0x3F && value != 0x7F)
      to.region->byte_fill = work, to.region->fill_byte = value & 0xFF;
    return cost_of_fill(to.for_estimate(), to.bytes());
  });
  if (wait == Wait::yes && !to.is_on_device()) wait_for_stream(queued_in);
}

}  // namespace gpulab::sim
