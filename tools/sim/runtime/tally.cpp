#include "tally.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "findings.hpp"
#include "forever.hpp"

namespace gpulab::sim {
namespace {

struct Tally {
  std::vector<KernelCounts> kernels;  // a template's instances share a name, and count as one
  std::map<const Site*, std::size_t> index_by_root;
};

void note_slow_patterns(const std::string& kernel, const Site* site, const Counts& counts) {
  // A warp's 32 floats side by side take four sectors.
  if (counts.sectors() >= 2 * counts.fewest_sectors && counts.sectors_per_request() > 4) {
    const auto requests = static_cast<double>(counts.requests());
    report(
        Kind::uncoalesced, site,
        {fmt::format(
             "In kernel {}, a warp's request here moves {:.1f} sectors of 32 bytes, where {:.1f} would hold its data.",
             kernel, static_cast<double>(counts.sectors()) / requests,
             static_cast<double>(counts.fewest_sectors) / requests),
         "let neighbouring threads (by threadIdx.x) touch neighbouring elements."});
  }
  if (counts.bank_conflicts > 0 && counts.bank_conflicts >= counts.shared_requests) {
    report(Kind::bank_conflicts, site,
           {fmt::format("In kernel {}, a warp's request here takes {:.1f} turns, since its lanes want different words "
                        "of one bank.",
                        kernel,
                        1 + static_cast<double>(counts.bank_conflicts) / static_cast<double>(counts.shared_requests)),
            "avoid strides that share a factor with 32: pad each row of a tile by one element."});
  }
}

}  // namespace

Site* tally_launch(const Kernel& kernel, const Launch& launch) {
  auto& [kernels, index_by_root] = forever<Tally>();
  Site* root = site_at(nullptr, reinterpret_cast<std::uintptr_t>(kernel.run_thread));
  const auto index =
      static_cast<std::size_t>(std::ranges::find(kernels, kernel.name, &KernelCounts::name) - kernels.begin());
  if (index == kernels.size()) kernels.emplace_back().name = kernel.name;
  index_by_root[root] = index;
  ++kernels[index].launches;
  kernels[index].blocks += launch.block_count();
  return root;
}

std::vector<KernelCounts> take_counts() {
  auto [kernels, index_by_root] = std::exchange(forever<Tally>(), {});
  std::map<std::pair<std::size_t, SourceLine>, std::pair<const Site*, Counts>> by_line;
  for (Site* site : all_sites()) {
    if (site->counts.warp_steps == 0) continue;
    const Site* root = site;
    while (root->caller != nullptr) root = root->caller;
    auto& [example, counts] = by_line[{index_by_root.at(root), line_of(site)}];
    example = site;
    counts += std::exchange(site->counts, {});
  }
  for (const auto& [place, found] : by_line) {
    const auto& [index, line] = place;
    KernelCounts& kernel = kernels[index];
    kernel.counts += found.second;
    if (line.number != 0) kernel.lines.push_back({line.file, line.number, found.second});
    note_slow_patterns(kernel.name, found.first, found.second);
  }
  return kernels;
}

}  // namespace gpulab::sim
