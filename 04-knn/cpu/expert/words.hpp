// The arithmetic of the product. A word is the 32 bits of one lane, and holds quantised coordinates: whole numbers from
// -top_level to top_level. Most CPUs have one of them in a word, as a float. Those with the VNNI instructions have
// four, a byte each, and multiply and add all four in the time of one.
#pragma once

#include "vectors.hpp"

namespace knn::cpu {

#if defined(__AVX512VNNI__) || (defined(__AVXVNNI__) && !defined(__AVX512F__))

using Word = std::int32_t;
using Words = Bits;
inline constexpr unsigned word_coordinates = 4;
inline constexpr float top_level = 127;
inline constexpr double word_roundoff = 0;

// The instruction takes the bytes of one side as unsigned, so this much is added to each coordinate of a query.
inline constexpr Word query_offset = 128;
inline Word with_query_offset(Word word) { return word ^ static_cast<Word>(0x80808080); }

inline Words put_in_words(Words words, Words levels, std::size_t place) { return words | (levels & 0xFF) << 8 * place; }

#ifdef __AVX512VNNI__
inline Words add_products(Words sums, Word query, Words points) {
  return reinterpret_cast<Words>(_mm512_dpbusd_epi32(reinterpret_cast<__m512i>(sums), _mm512_set1_epi32(query),
                                                     reinterpret_cast<__m512i>(points)));
}
inline unsigned mask_above(Words sums, Word limit) {
  return _mm512_cmpgt_epi32_mask(reinterpret_cast<__m512i>(sums), _mm512_set1_epi32(limit));
}
#else
inline Words add_products(Words sums, Word query, Words points) {
  return reinterpret_cast<Words>(_mm256_dpbusd_avx_epi32(reinterpret_cast<__m256i>(sums), _mm256_set1_epi32(query),
                                                         reinterpret_cast<__m256i>(points)));
}
inline unsigned mask_above(Words sums, Word limit) {
  return static_cast<unsigned>(_mm256_movemask_ps(reinterpret_cast<Floats>(sums > limit)));
}
#endif

#else

using Word = float;
using Words = Floats;
inline constexpr unsigned word_coordinates = 1;
inline constexpr float top_level = 4096;
inline constexpr double word_roundoff = 0x1p-24;

inline constexpr Word query_offset = 0;
inline Word with_query_offset(Word word) { return word; }

inline Words put_in_words(Words /*words*/, Words levels, std::size_t /*place*/) { return levels; }

inline Words add_products(Words sums, Word query, Words points) { return multiply_add(broadcast(query), points, sums); }
inline unsigned mask_above(Words sums, Word limit) { return mask_below(broadcast(limit), sums); }

#endif

// With more, a sum of products of bytes could overflow.
inline constexpr std::uint32_t most_product_dims = 1 << 15;

inline std::size_t words_for(std::size_t dims) { return (dims + word_coordinates - 1) / word_coordinates; }

}  // namespace knn::cpu
