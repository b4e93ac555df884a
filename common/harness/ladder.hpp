// A ladder is one back end's variants, in teaching order. Each of a lesson's ladder.cpp files defines one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "harness/problem.hpp"
#include "harness/workspace.hpp"

namespace gpulab {

// A core step teaches one idea. An expert step is tuned for speed. A library's is there to be compared with.
enum class Tier : std::uint8_t { core, expert, library };

struct Variant {
  std::string name;  // without its back end: "warp-shuffle"
  std::string idea;  // one line, for --list
  std::function<Plan(Problem&, Workspace&)> prepare;
  Tier tier = Tier::core;

  Variant expert() const { return {name, idea, prepare, Tier::expert}; }
  Variant library() const { return {name, idea, prepare, Tier::library}; }
};

using Ladder = std::vector<Variant>;

// The variant that picks its own method, and so is the one to run for the answer.
inline constexpr const char* auto_name = "auto";

// A back end that was not built has an empty one.
Ladder cpu_ladder();
Ladder cuda_ladder();
Ladder opencl_ladder();

// A Job is a lesson's problem as one back end sees it: the arrays and sizes that every variant there needs. This joins
// a function of a Job to the harness, which knows no lesson.
template <class LessonProblem, class Job, class BackendWorkspace, class... Extra>
Variant make_variant(std::string name, std::string idea,
                     Plan (*prepare)(const Job&, BackendWorkspace&, const Extra&...), const Extra&... extra) {
  std::replace(name.begin(), name.end(), '_', '-');
  return {std::move(name), std::move(idea), [=](Problem& problem, Workspace& workspace) {
            auto& device = static_cast<BackendWorkspace&>(workspace);
            return prepare(Job(static_cast<LessonProblem&>(problem), device), device, extra...);
          }};
}

}  // namespace gpulab

// Declares a variant's function and lists it under its own name, so that a new variant needs one line and no header.
// Use it in the namespace of the variants, where Problem, Job and Workspace are the lesson's and the back end's.
#define GPULAB_STEP(function, idea)                       \
  gpulab::make_variant<Problem>(#function, idea, [] {     \
    extern gpulab::Plan function(const Job&, Workspace&); \
    return &(function);                                   \
  }())

// The same for the variant `auto`. That word is a keyword of C++, so its function is called pick_method.
#define GPULAB_AUTO(idea)                                                                  \
  gpulab::make_variant<Problem>(gpulab::auto_name, idea,                                   \
                                [] {                                                       \
                                  extern gpulab::Plan pick_method(const Job&, Workspace&); \
                                  return &pick_method;                                     \
                                }())                                                       \
      .expert()
