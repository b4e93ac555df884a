// Maths functions and bit intrinsics. Exact results are printed in full, approximate ones to three digits.
// The inputs are kernel arguments, so that the device computes the results and the compiler does not.
#include <cstdio>

__global__ void bits(unsigned x, unsigned long long wide, int negative) {
  const int zero = negative + 7;
  printf("popc %d %d, clz %d %d %d\n", __popc(x), __popcll(wide), __clz(static_cast<int>(x)), __clz(zero),
         __clzll(static_cast<long long>(wide)));
  printf("ffs %d %d %d\n", __ffs(static_cast<int>(x)), __ffs(zero), __ffsll(static_cast<long long>(wide)));
  printf("brev %x %llx, perm %x\n", __brev(x), __brevll(wide), __byte_perm(x, ~x, 0x7160));
  printf("funnel %x %x\n", __funnelshift_l(x, ~x, 36), __funnelshift_r(x, ~x, 8));
  printf("mulhi %d %x %llx\n", __mulhi(negative, 1 << 30), __umulhi(x, x), __umul64hi(wide, wide));
  printf("mul24 %d %x, sad %u, hadd %d %d\n", __mul24(negative, 1000), __umul24(x, 3), __sad(negative, 5, 100),
         __hadd(negative, 2), __rhadd(negative, 2));
  printf("min %d %u, max %d %llx, abs %d\n", min(negative, 3), min(x, 3U), max(negative, 3), max(wide, 1ULL),
         abs(negative));
}

__global__ void conversions(float half_way, float huge, int odd) {
  printf("to int %d %d %d %d\n", __float2int_rn(half_way), __float2int_rz(-half_way), __float2int_ru(half_way),
         __float2int_rd(-half_way));
  printf("clamped %d %d %u\n", __float2int_rz(huge), __float2int_rz(-huge), __float2uint_rn(-half_way));
  printf("from int %.0f %.0f %.0f\n", __int2float_rn(odd), __int2float_rz(odd), __int2float_ru(odd));
  printf("bits %x %.2f %llx\n", __float_as_uint(half_way), __int_as_float(__float_as_int(half_way) + (1 << 23)),
         __double_as_longlong(half_way));
  printf("round %.0f %.0f %.0f %.0f %.0f\n", rintf(half_way), roundf(half_way), floorf(-half_way), ceilf(-half_way),
         truncf(half_way));
}

__global__ void exact(float x, float y, double z) {
  const float third = __fdiv_rn(1, x);
  printf("%.9g %.9g %.9g %.9g\n", third, sqrtf(x), __fsqrt_rn(y), __frcp_rn(y));
  printf("fused %.9g, apart %.9g\n", fmaf(third, x, -1), __fadd_rn(__fmul_rn(third, x), -1));
  printf("directed %.9g %.9g\n", __fadd_rd(third, x), __fadd_ru(third, x));
  printf("%g %g %g %g %g %g\n", fminf(x, y), fmaxf(x, nanf("")), fabsf(-y), fmodf(x, y), copysignf(x, -y),
         ldexpf(y, 4));
  printf("saturate %g %g %g\n", __saturatef(x), __saturatef(y), __saturatef(-y));
  printf("double %.17g %.17g\n", sqrt(z), fma(1 / z, z, -1.0));
  printf("nan %d, inf %d, finite %d\n", isnan(sqrtf(-x)) ? 1 : 0, isinf(x / (x - 3)) ? 1 : 0, isfinite(y) ? 1 : 0);
}

__global__ void approximate(float x, double z) {
  float sine = 0;
  float cosine = 0;
  sincosf(x, &sine, &cosine);
  printf("%.3g %.3g %.3g %.3g %.3g\n", sine, cosine, tanf(x), atan2f(x, 2), tanhf(x));
  printf("%.3g %.3g %.3g %.3g %.3g\n", expf(x), exp2f(x), logf(x), log2f(x), powf(x, 2.5f));
  printf("%.3g %.3g %.3g %.3g %.3g\n", rsqrtf(x), cbrtf(x), hypotf(x, 2), erff(x), sinpif(x));
  printf("%.3g %.3g %.3g %.3g %.3g\n", __sinf(x), __cosf(x), __expf(x), __logf(x), __powf(x, 3));
  printf("%.3g %.3g %.3g %.3g %.3g\n", __fdividef(1, x), sin(z), exp(z), log10(z), rsqrt(z));
}

int main() {
  bits<<<1, 1>>>(0x12345678, 0x00f0123400000000, -7);
  cudaDeviceSynchronize();
  conversions<<<1, 1>>>(2.5f, 1e20f, (1 << 24) + 3);
  cudaDeviceSynchronize();
  exact<<<1, 1>>>(3, 0.875f, 10);
  cudaDeviceSynchronize();
  approximate<<<1, 1>>>(0.7f, 3);
  cudaDeviceSynchronize();
}
