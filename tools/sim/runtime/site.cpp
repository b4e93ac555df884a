#include "site.hpp"

#include <map>

#include "forever.hpp"

namespace gpulab::sim {
namespace {

struct Sites {
  std::vector<Site*> by_id;
  std::map<std::pair<Site*, std::uintptr_t>, Site> by_place;
};

}  // namespace

Site* make_site(Site* caller, std::uintptr_t return_address) {
  auto& [by_id, by_place] = forever<Sites>();
  const Site site{caller, return_address, static_cast<std::uint32_t>(by_id.size()),
                  caller == nullptr ? 0 : caller->depth + 1};
  const auto [place, is_new] = by_place.try_emplace({caller, return_address}, site);
  if (is_new) by_id.push_back(&place->second);
  return &place->second;
}

const std::vector<Site*>& all_sites() { return forever<Sites>().by_id; }

bool comes_before(const Site* a, const Site* b) {
  const bool a_is_deeper = a->depth > b->depth;
  while (a->depth > b->depth) a = a->caller;
  while (b->depth > a->depth) b = b->caller;
  if (a == b) return a_is_deeper;
  while (a->caller != b->caller) a = a->caller, b = b->caller;
  return a->return_address < b->return_address;
}

SourceLine line_of(const Site* site) {
  for (; site != nullptr && site->caller != nullptr; site = site->caller) {
    if (const SourceLine line = users_line_at(site->return_address); line.number != 0) return line;
  }
  return {};
}

std::string place_of(const Site* site) {
  const SourceLine line = line_of(site);
  return line.number == 0 ? "an unknown line" : line.file + ':' + std::to_string(line.number);
}

}  // namespace gpulab::sim
