#include "journal.hpp"

#include <nlohmann/json.hpp>

namespace gpulab::sim {
namespace {

using Json = nlohmann::json;

void append(SealedFile& journal, const Json& entry) {
  journal.add_line(entry.dump(-1, ' ', false, Json::error_handler_t::replace));
}

Json json_of(const Site* site) {
  const SourceLine line = line_of(site);
  const Action action = site == nullptr ? Action::none : site->action;
  return {{"file", line.file}, {"line", line.number}, {"action", action == Action::none ? "" : verb_for(action)}};
}

Json json_of(const Counts& counts) {
  return {{"load_requests", counts.load_requests},
          {"store_requests", counts.store_requests},
          {"requests", counts.requests()},
          {"sectors", counts.sectors()},
          {"bank_conflicts", counts.bank_conflicts},
          {"atomics", counts.atomics},
          {"global_atomics", counts.global_atomics},
          {"barriers", counts.barriers},
          {"load_sectors", counts.load_sectors},
          {"store_sectors", counts.store_sectors},
          {"shared_requests", counts.shared_requests},
          {"thread_steps", counts.lane_steps},
          {"active_lanes", 100 * counts.active_lanes().value_or(0)}};
}

Json json_of(const Usage& used) {
  return {{"copies", used.copies},
          {"overlap", used.overlap},
          {"bytes_to_device", used.bytes_to_device},
          {"bytes_to_host", used.bytes_to_host},
          {"bytes_seen", used.bytes_seen},
          {"bytes_sent_back", used.bytes_sent_back},
          {"allocations", used.allocations},
          {"library_launches", used.library_launches},
          {"handles_left", used.handles_left},
          {"steps", used.steps}};
}

// Of the largest arrays.
Json glimpses_in(const Usage& used) {
  constexpr std::size_t most = 8;
  std::multimap<std::size_t, const Glimpse*, std::greater<>> by_size;
  for (const auto& [address, glimpse] : used.glimpses) by_size.emplace(glimpse.array_bytes, &glimpse);
  Json glimpses = Json::array();
  for (const auto& [bytes, glimpse] : by_size) {
    if (glimpses.size() < most) glimpses.push_back({{"array_bytes", bytes}, {"pieces", glimpse->pieces}});
  }
  return glimpses;
}

}  // namespace

void add_to_journal(SealedFile& journal, const Finding& finding) {
  Json places = Json::array({json_of(finding.site)});
  if (finding.other != nullptr) places.push_back(json_of(finding.other));
  append(journal, {{"finding", name_of(finding.kind)},
                   {"is_note", is_note(finding.kind)},
                   {"title", title_of(finding.kind)},
                   {"what", finding.explanation.what},
                   {"cure", finding.explanation.cure},
                   {"places", places},
                   {"is_between_blocks", finding.explanation.is_between_blocks}});
}

void close_journal(SealedFile& journal, const std::vector<KernelCounts>& kernels, const Usage& used) {
  const KernelCounts total = total_of(kernels);
  Json counts = json_of(total.counts);
  counts.update({{"launches", total.launches}, {"blocks", total.blocks}});
  counts.update(json_of(used));
  Json lines = Json::array();
  Json estimates = Json::array();
  for (const KernelCounts& kernel : kernels) {
    estimates.push_back({{"name", kernel.name},
                         {"launches", kernel.launches},
                         {"estimated_ms", kernel.estimated_ms},
                         {"active_lanes", 100 * kernel.counts.active_lanes().value_or(1)},
                         {"bound_by", kernel.bound_by}});
    for (const LineCounts& line : kernel.lines)
      lines.push_back({{"file", line.file}, {"line", line.line}, {"counts", json_of(line.counts)}});
  }
  append(journal, {{"counts", counts},
                   {"lines", lines},
                   {"kernels", estimates},
                   {"estimated_ms", total.estimated_ms},
                   {"copies_ms", 1e3 * used.copy_seconds},
                   {"elapsed_ms", 1e3 * used.seconds},
                   {"glimpses", glimpses_in(used)},
                   {"is_complete", used.is_complete},
                   {"is_over_budget", used.is_over_budget}});
  journal.seal();
}

}  // namespace gpulab::sim
