// A picture as it was read or generated.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace convolution {

// One number for each pixel, row by row. A grey picture has one channel, and a coloured one has red, green and blue.
using Channel = std::vector<float>;

// What the filter leaves alone. It goes from a PNG that is read to the PNG that is written.
struct PngDetails {
  struct Chunk {
    std::string name;
    std::vector<std::uint8_t> bytes;
  };

  unsigned white() const { return (1U << bits) - 1; }

  unsigned bits = 8;                 // of one number in the file: 8 or 16
  std::vector<std::uint16_t> alpha;  // how opaque each pixel is; empty if the file does not say
  std::vector<Chunk> chunks;         // what the colours mean, and which way is up
};

struct Picture {
  std::size_t rows = 0;
  std::size_t cols = 0;
  std::vector<Channel> channels;
  PngDetails details;
};

}  // namespace convolution
