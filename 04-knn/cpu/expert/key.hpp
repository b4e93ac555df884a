// What lists and sorts work on.
#pragma once

#include "vectors.hpp"

namespace knn::cpu {

// A score and a row in one number. The bits of floats that are not negative are in the order of their values, so keys
// compare as Neighbours do: by score, and then by row.
using Key = std::int64_t;
using Keys = Key __attribute__((vector_size(sizeof(Floats))));

inline Key make_key(float score, std::uint32_t row) { return Key{std::bit_cast<std::int32_t>(score)} << 32 | row; }
inline float score_in(Key key) { return std::bit_cast<float>(static_cast<std::int32_t>(key >> 32)); }
inline std::uint32_t row_in(Key key) { return static_cast<std::uint32_t>(key); }

}  // namespace knn::cpu
