// Refuses a user's files if the precision could not give them their product.
#pragma once

#include <string>

#include "io/table.hpp"
#include "shape.hpp"

namespace matmul {

// Each throws InputError, with the cause and the cure. The first returns the checksum that the numbers gave before they
// were rounded to float32.
double require_accurate_product(const Shape& shape, const gpulab::Table& a, const gpulab::Table& b);
void require_range_of_half(const gpulab::Table& matrix, const std::string& path);

}  // namespace matmul
