#include "driver/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "driver/record.hpp"
#include "driver/simulator.hpp"
#include "harness/errors.hpp"
#include "harness/memory.hpp"

namespace gpulab {
namespace {

constexpr std::array all_backends{Backend::cpu, Backend::cuda, Backend::opencl, Backend::sim};

// A few seconds of the simulator's.
constexpr std::size_t usual_simulated_size = 1 << 16;
constexpr double most_simulated_operations = 1e8;

Ladder ladder_of(Backend backend, const Flags& options) {
  Ladder ladder;
  if (backend == Backend::cpu) ladder = cpu_ladder();
  if (backend == Backend::cuda) ladder = cuda_ladder();
  if (backend == Backend::opencl) ladder = opencl_ladder();
  if (backend == Backend::sim) ladder = sim_ladder();
  // A build without CUDA can still name its variants to someone who asks for them, since the simulator has the same.
  const bool lists_by_name = options.list && !(options.backends.empty() && options.variants.empty());
  if (backend == Backend::cuda && ladder.empty() && lists_by_name) ladder = sim_ladder();
  require_distinct_names(ladder, backend);
  return ladder;
}

std::unique_ptr<Device> open_device(Backend backend, const Flags& options) {
  if (backend == Backend::cpu) return open_cpu_device();
  if (backend == Backend::opencl) return open_opencl_device(options.opencl_device);
  const auto open = backend == Backend::cuda ? open_cuda_device : open_sim_device;
  // A further device that is not there must show now, and not once the input has been read.
  for (const unsigned index : options.cuda_devices) {
    if (index != options.cuda_devices.front()) open(index);
  }
  return open(options.cuda_devices.empty() ? std::nullopt : std::optional(options.cuda_devices.front()));
}

Backend backend_of_variant(const std::string& name) {
  const std::size_t slash = name.find('/');
  if (slash == std::string::npos) {
    throw InputError(fmt::format("--variant: '{}' lacks its back end, as in cpu/{}; --list shows them", name, name));
  }
  return parse_backend(name.substr(0, slash));
}

void check_variant_name(const std::string& name, const Flags& options) {
  const Backend backend = backend_of_variant(name);
  if (!options.backends.empty() && std::ranges::count(options.backends, backend) == 0) {
    throw InputError(fmt::format("--variant {} is not on a back end that --backend names", name));
  }
  // An empty ladder was not built. Opening its device will say so.
  const Ladder ladder = ladder_of(backend, options);
  if (!ladder.empty() && std::ranges::count(ladder, name.substr(name.find('/') + 1), &Variant::name) == 0) {
    throw InputError(fmt::format(
        "--variant: there is no '{}'; --list shows the variants, and a new one needs its line in {}/ladder.cpp", name,
        name_of(backend == Backend::sim ? Backend::cuda : backend)));
  }
}

// Empty if no flag was given that only the simulator can honour.
std::string flag_for_simulator(const Flags& options) {
  if (!options.explain.empty()) return "--explain";
  return options.gpu.empty() ? "" : "--gpu";
}

bool has_device_flag(Backend backend, const Flags& options) {
  return (backend == Backend::cuda && !options.cuda_devices.empty()) ||
         (backend == Backend::opencl && options.opencl_device) ||
         (backend == Backend::sim && !flag_for_simulator(options).empty());
}

void open_or_excuse(Selection& selection, const Flags& options) {
  try {
    selection.device = open_device(selection.backend, options);
  } catch (const std::runtime_error& error) {
    // Not only Unavailable: a device that is busy or broken must not keep the other back ends from running.
    if (selection.by_name) throw Unavailable(name_of(selection.backend) + " cannot run here: " + error.what());
    selection.why_absent = error.what();
  }
}

// The selection with no device opened yet.
std::vector<Selection> choose(const Flags& options) {
  std::vector<Backend> named = options.variants.empty() ? options.backends : std::vector<Backend>{};
  for (const std::string& name : options.variants) {
    check_variant_name(name, options);
    named.push_back(backend_of_variant(name));
  }

  std::vector<Selection> selections;
  for (const Backend backend : all_backends) {
    if (!named.empty() && std::ranges::count(named, backend) == 0) continue;
    Selection& selection = selections.emplace_back();
    selection.backend = backend;
    selection.by_name = !named.empty() || has_device_flag(backend, options);
    for (const Variant& variant : ladder_of(backend, options)) {
      if (options.variants.empty() || std::ranges::count(options.variants, selection.full_name(variant)) > 0) {
        selection.variants.push_back(variant);
      }
    }
  }
  return selections;
}

// `auto` on the first GPU that opens, and then on the CPU in case that has no room. Back ends that were named are all
// taken, in that order of preference.
std::vector<Selection> select_for_answer(const Flags& options) {
  std::vector<Selection> selections;
  for (const Backend backend : {Backend::cuda, Backend::opencl, Backend::cpu, Backend::sim}) {
    const bool by_name = options.backends.empty() ? has_device_flag(backend, options)
                                                  : std::ranges::count(options.backends, backend) > 0;
    const bool is_wanted =
        backend == Backend::cpu || (backend != Backend::sim && selections.empty() && !options.opencl_device);
    if (!by_name && !(options.backends.empty() && is_wanted)) continue;
    Selection selection;
    selection.backend = backend;
    selection.by_name = by_name;
    std::ranges::copy_if(ladder_of(backend, options), std::back_inserter(selection.variants),
                         [](const Variant& variant) { return variant.name == auto_name; });
    if (backend == Backend::sim) choose_simulated_gpu(options.gpu);
    open_or_excuse(selection, options);
    const bool is_second_best = selection.device && backend == Backend::opencl && selection.device->info().is_cpu;
    if (selection.device && (by_name || !is_second_best)) selections.push_back(std::move(selection));
  }
  return selections;
}

std::unique_ptr<Problem> make_problems_with(Selection& simulator, bool is_alone, const Invocation& invocation) {
  const bool takes_own_size = invocation.simulated_size && !invocation.command_line.is_given_or_ruled_out("--size");
  Options small = static_cast<const Options&>(invocation.flags);
  if (takes_own_size) small.size = invocation.simulated_size;
  try {
    if (is_alone) return invocation.make_problem(small);
  } catch (const InputError&) {
    if (!takes_own_size) throw;  // else the lines below find out whether that size is to blame
  }

  std::unique_ptr<Problem> problem = invocation.make_problem(invocation.flags);
  try {
    if (takes_own_size) simulator.own_problem = invocation.make_problem(small);
  } catch (const InputError& error) {
    simulator.why_absent = fmt::format("at the simulator's size of {}, {}", small.size.value_or(0), error.what());
    if (simulator.by_name) throw InputError(simulator.why_absent + "; --size sets another");
  }
  const Problem& simulated = simulator.own_problem ? *simulator.own_problem : *problem;
  const bool is_slow = simulated.size() > invocation.simulated_size.value_or(usual_simulated_size) ||
                       simulated.work().operations > most_simulated_operations;
  if (is_slow && !simulator.by_name && simulator.why_absent.empty())
    simulator.why_absent = "this problem would take it long; --backend sim runs it anyway";
  if (!simulator.why_absent.empty()) simulator.device.reset();
  return problem;
}

}  // namespace

std::string Selection::why_no_room(const Problem& problem) const {
  if (!device || backend == Backend::cpu) return "";
  const auto needed = static_cast<double>(problem.footprint());
  const auto free_bytes = static_cast<double>(device->free_memory());
  if (needed <= free_bytes) return "";
  return fmt::format("the problem needs {} ({:.0f} bytes) on {}, but only {} is free", format_bytes(needed), needed,
                     device->info().name, format_bytes(free_bytes));
}

void require_distinct_names(const Ladder& ladder, Backend backend) {
  for (const Variant& variant : ladder) {
    if (std::ranges::count(ladder, variant.name, &Variant::name) == 1) continue;
    throw InputError(
        fmt::format("{}/ladder.cpp has two variants named {}; a file's leading number is not part of its name",
                    name_of(backend), variant.name));
  }
}

std::vector<Selection> select_variants(const Flags& options) {
  if (options.answer) return select_for_answer(options);
  std::vector<Selection> selections = choose(options);
  if (selections.back().backend == Backend::sim) {
    choose_simulated_gpu(options.gpu);
  } else if (const std::string flag = flag_for_simulator(options); !flag.empty()) {
    throw InputError(fmt::format("{} is for the sim/ variants, and {} leaves them all out", flag,
                                 options.variants.empty() ? "--backend" : "--variant"));
  }
  for (Selection& selection : selections) open_or_excuse(selection, options);
  // Unless it is asked for, the simulator only stands in for a GPU. In a sweep it would take its time from any GPU's.
  const auto makes_it_needless = [&](const Selection& selection) {
    return selection.device &&
           (selection.backend == Backend::cuda || (options.sweep && !selection.device->info().is_cpu));
  };
  if (selections.back().backend == Backend::sim && !selections.back().by_name &&
      std::ranges::any_of(selections, makes_it_needless))
    selections.pop_back();
  return selections;
}

std::unique_ptr<Problem> make_problems(const Invocation& invocation, std::vector<Selection>& selections) {
  const bool has_others = invocation.flags.answer && selections.size() > 1;  // an answer is to one problem
  const bool simulates = selections.back().backend == Backend::sim && selections.back().device && !has_others;
  std::unique_ptr<Problem> problem = simulates
                                         ? make_problems_with(selections.back(), selections.size() == 1, invocation)
                                         : invocation.make_problem(invocation.flags);
  for (Selection& selection : selections) {
    const std::string why = selection.why_no_room(selection.own_problem ? *selection.own_problem : *problem);
    if (why.empty()) continue;
    if (selection.by_name) throw InputError(why);
    selection.why_absent = why;
    selection.device.reset();
  }
  return problem;
}

std::string list_variants(const Flags& options) {
  std::string text;
  for (const Selection& selection : choose(options)) {
    // Its variants are CUDA's, and are listed once.
    if (selection.backend == Backend::sim && !selection.by_name && !cuda_ladder().empty()) continue;
    for (const Variant& variant : selection.variants) {
      text += fmt::format("{:<25} {:<8}{}\n", selection.full_name(variant), name_of(variant.tier), variant.idea);
    }
  }
  return text;
}

}  // namespace gpulab
