// Pictures and filters that need no file.
#pragma once

#include <cstdint>
#include <vector>

#include "picture.hpp"

namespace convolution {

// Discs on a chessboard, under noise, in greys from 0 to 255. The shapes show what a filter does, and the noise makes
// each pixel differ from its neighbours, so that the check notices a wrong index.
Picture test_card(std::size_t rows, std::size_t cols, std::uint64_t seed);

// A Gaussian bell whose standard deviation is half the radius. Its weights add up to 1, so the brightness is kept.
std::vector<float> blur_filter(int radius);

// Random weights of either sign, none of which is small.
std::vector<float> uneven_filter(int radius);

}  // namespace convolution
