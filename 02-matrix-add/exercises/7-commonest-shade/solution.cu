// `video` holds `frames` pictures of `pixels` bytes, one after another. Each byte is a shade below `shades`.
// output[p] is the shade that pixel p has most often, and the lowest such shade if there is a tie.

__global__ void commonest_shade_kernel(const unsigned char* video, unsigned char* output, int frames, int pixels,
                                       int shades) {
  // Each thread has a column of counters to itself, so it never waits for another. The launch gives their size.
  extern __shared__ int counts[];
  const int threads = blockDim.x;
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
  // A multiprocessor holds at most 32 blocks, so blocks of one warp can fill only half of it.
  // But a block may have only 48 KiB of shared memory, so with many shades it must be small.
  const int threads = shades <= 64 ? 128 : 32;
  const int blocks = (pixels + threads - 1) / threads;
  const size_t shared_bytes = sizeof(int) * shades * threads;
  commonest_shade_kernel<<<blocks, threads, shared_bytes>>>(video, output, frames, pixels, shades);
}
