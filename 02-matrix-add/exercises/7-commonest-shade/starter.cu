// `video` holds `frames` pictures of `pixels` bytes, one after another. Each byte is a shade below `shades`.
// output[p] is the shade that pixel p has most often, and the lowest such shade if there is a tie.

constexpr int most_shades = 256;
constexpr int threads = 32;

__global__ void commonest_shade_kernel(const unsigned char* video, unsigned char* output, int frames, int pixels,
                                       int shades) {
  // Each thread has a column of counters to itself, so it never waits for another.
  __shared__ int counts[most_shades * threads];
  const int pixel = blockIdx.x * threads + threadIdx.x;
  if (pixel >= pixels) return;

  for (int shade = 0; shade < shades; ++shade) counts[shade * threads + threadIdx.x] = 0;
  for (int frame = 0; frame < frames; ++frame) ++counts[video[frame * pixels + pixel] * threads + threadIdx.x];

  int best_shade = 0;
  int best_count = 0;
  for (int shade = 0; shade < shades; ++shade) {
    const int count = counts[shade * threads + threadIdx.x];
    if (count > best_count) {
      best_shade = shade;
      best_count = count;
    }
  }
  output[pixel] = best_shade;
}

void commonest_shade(const unsigned char* video, unsigned char* output, int frames, int pixels, int shades) {
  const int blocks = (pixels + threads - 1) / threads;
  commonest_shade_kernel<<<blocks, threads>>>(video, output, frames, pixels, shades);
}
