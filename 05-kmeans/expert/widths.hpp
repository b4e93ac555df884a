// `movers` and `cells` keep points of up to 16 dimensions in registers. To compile them for each number would take
// long, so in CUDA a point is padded with zeros to the next width for which they are compiled.
#pragma once

#include "expert/known_dims.hpp"
#include "harness/errors.hpp"
#include "lloyd.hpp"

namespace kmeans {

inline constexpr std::uint32_t greatest_width = 16;

// A label has 16 bits, and the last number stands for none.
inline constexpr std::uint32_t no_cluster = UINT16_MAX;

constexpr bool has_few_dims(Shape shape) { return shape.dims <= greatest_width && shape.k <= no_cluster; }

inline void require_width(Shape shape) {
  if (!has_few_dims(shape)) throw gpulab::Skip("it is for up to 16 dimensions and 65,535 clusters");
}

// Returns choose<width>().
template <class Choose>
auto for_width(std::uint32_t dims, const Choose& choose) {
  if (dims == 1) return choose.template operator()<1>();
  if (dims == 2) return choose.template operator()<2>();
  if (dims == 3) return choose.template operator()<3>();
  if (dims == 4) return choose.template operator()<4>();
  if (dims <= 6) return choose.template operator()<6>();
  if (dims <= 8) return choose.template operator()<8>();
  return dims <= 12 ? choose.template operator()<12>() : choose.template operator()<greatest_width>();
}

// The coordinates that are not padding. The compiler knows their number for the first four widths.
constexpr std::uint32_t dims_within(std::uint32_t width, Shape shape) {
  return width >= 1 && width <= most_known_dims ? width : shape.dims;
}

}  // namespace kmeans
