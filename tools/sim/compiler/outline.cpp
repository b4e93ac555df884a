#include "outline.hpp"

#include <algorithm>

namespace gpulab::sim {
namespace {

bool is_marker(const Source& source, std::size_t index) {
  return source.is_any(index, {"__global__", "__device__", "__shared__", "__constant__", "__managed__"});
}

std::size_t start_of_declaration(const Source& source, std::size_t index) {
  for (; index > 0 && !source.is_any(index - 1, {";", "{", "}", ":", "("}); --index) {
    if (source[index - 1] == ")") index = source.partner(index - 1) + 1;
  }
  return index;
}

// `[=] __device__ (int i) { ... }`
bool marks_lambda(const Source& source, std::size_t marker) {
  const std::size_t before = marker - (source[marker - 1] == "__host__" ? 2 : 1);
  return source[before] == "]" && source[before - 1] != "]";
}

// Past what cannot be a declared name: attributes, template arguments, and the body of a struct.
std::size_t skip_type_part(const Source& source, std::size_t index) {
  if (source[index] == "<") return source.angle_partner(index) + 1;
  if (source.has(index, {"decltype", "("})) return source.skip(index + 1);
  if (!source.is_any(index, {"struct", "union", "class", "enum"})) return skip_attribute(source, index);
  std::size_t next = skip_attribute(source, index + 1);
  if (source.at(next).is_name()) ++next;
  return source[next] == "{" ? source.skip(next) : next;
}

// The ( of its parameters, if it is a function.
std::optional<std::size_t> find_parameters(const Source& source, std::size_t first) {
  for (std::size_t i = first; i < source.size() && !source.is_any(i, {"=", "[", ";", ",", "{", "}"});) {
    if (source[i] == "operator") {
      for (i += source[i + 1] == "(" ? 3U : 1U; i < source.size() && source[i] != "(";) ++i;
      return i < source.size() ? std::optional(i) : std::nullopt;
    }
    // Not `int (*pointer)(int)`, and not `int count(0)`.
    if (source[i] == "(")
      return source.is_any(i + 1, {"*", "&", "-"}) || source.at(i + 1).is_literal() ? std::nullopt : std::optional(i);
    i = std::max(i + 1, skip_type_part(source, i));
  }
  return std::nullopt;
}

Function read_function(const Source& source, std::size_t first, std::size_t parameters) {
  Function function{.first = first, .name = parameters - 1, .parameters = parameters, .body = std::nullopt};
  if (source[function.name] == ">" && source.angle_partner(function.name) > first)
    function.name = source.angle_partner(function.name) - 1;
  for (std::size_t i = first; i < parameters; ++i) {
    function.is_kernel |= source[i] == "__global__";
    function.is_also_host |= source[i] == "__host__";
  }

  // In a constructor's `: a{1}, b{2} {`, the braces after a name are not the body.
  bool is_in_initialisers = false;
  std::size_t i = parameters;
  for (; i < source.size() && !source.is_any(i, {";", "}", ")"}); i = source.skip(i)) {
    is_in_initialisers |= source[i] == ":";
    if (source[i] == "{" && (!is_in_initialisers || source.is_any(i - 1, {")", "}", "."}))) break;
  }
  if (source[i] == "{") function.body = i;
  function.end = function.body ? source.partner(i) : i;
  return function;
}

Variables read_variables(const Source& source, std::size_t first) {
  Variables variables{.first = first, .declarators = {}};
  Declarator current;
  std::size_t i = first;
  for (bool is_past_name = false; i < source.size() && source[i] != "}";) {
    if (source.is_any(i, {",", ";"})) {
      if (current.name != 0) variables.declarators.push_back(current);
      if (source[i] == ";") break;
      current = {};
      is_past_name = false;
    } else if (const std::size_t next = skip_type_part(source, i); next > i && !is_past_name) {
      current.name = source[i] == "<" || skip_attribute(source, i) == i ? 0 : current.name;
      i = next;
      continue;
    } else if (!is_past_name && source[i] == "(" && source.is_any(i + 1, {"*", "&"})) {
      for (current.name = i; current.name < source.partner(i) && !source.is_any(current.name + 1, {")", "["});)
        ++current.name;
      is_past_name = true;
    } else if (source.is_any(i, {"=", "{"}) || (source[i] == "(" && !is_past_name)) {
      current.has_initialiser = is_past_name = true;
    } else if (source[i] == "[" && !current.has_initialiser) {
      current.is_array = is_past_name = true;
    } else if (!is_past_name && source.at(i).is_name() && !is_marker(source, i)) {
      current.name = i;
    }
    i = source.skip(i);
  }
  if (source[i] != ";") throw CompileError(source.at(first), "this declaration does not end with ;");
  variables.end = i;
  return variables;
}

// In device code, a static variable lives on the device.
bool is_device_static(const Source& source, const Outline& outline, std::size_t index) {
  const Function* function = source[index] == "static" ? outline.function_at(index) : nullptr;
  return function != nullptr && !function->is_also_host;
}

}  // namespace

std::size_t skip_attribute(const Source& source, std::size_t index) {
  if (source.has(index, {"[", "["})) return source.skip(index);
  const bool takes_arguments =
      source.is_any(index, {"__attribute__", "alignas", "__launch_bounds__", "__maxnreg__", "__cluster_dims__"});
  return takes_arguments && source[index + 1] == "(" ? source.skip(index + 1) : index;
}

const Function* Outline::function_at(std::size_t index) const {
  const auto found = std::find_if(functions.rbegin(), functions.rend(),
                                  [&](const Function& function) { return function.contains(index); });
  return found == functions.rend() ? nullptr : &*found;
}

Outline outline_of(const Source& source) {
  Outline outline;
  for (std::size_t i = 0; i < source.size(); ++i) {
    if (is_marker(source, i) ? marks_lambda(source, i) : !is_device_static(source, outline, i)) continue;
    const std::size_t first = start_of_declaration(source, i);
    if (const std::optional<std::size_t> parameters = find_parameters(source, i)) {
      outline.functions.push_back(read_function(source, first, *parameters));
      i = std::max(i, *parameters);
    } else {
      outline.variables.push_back(read_variables(source, first));
      i = std::max(i, outline.variables.back().end);
    }
  }
  return outline;
}

}  // namespace gpulab::sim
