// cuComplex.h in both precisions, on the device and on the host. Every value is exact in binary.
#include <cuComplex.h>

#include <cstdio>

__global__ void work_out(cuFloatComplex a, cuFloatComplex b, cuDoubleComplex* results) {
  results[0] = cuComplexFloatToDouble(cuCaddf(a, b));
  results[1] = cuComplexFloatToDouble(cuCsubf(a, cuConjf(b)));
  results[2] = cuComplexFloatToDouble(cuCmulf(a, b));
  results[3] = cuComplexFloatToDouble(cuCdivf(a, b));
  results[4] = cuCfma(results[0], results[1], cuConj(results[2]));
  results[5] = cuCdiv(cuCmul(results[0], results[3]), make_cuDoubleComplex(0, 2));
  results[6] = make_cuDoubleComplex(cuCabsf(a), cuCrealf(b) - cuCimagf(b));
}

int main() {
  constexpr int count = 7;
  cuDoubleComplex* results = nullptr;
  cudaMallocManaged(&results, count * sizeof(cuDoubleComplex));
  work_out<<<1, 1>>>(make_cuComplex(3, 4), make_cuFloatComplex(2, -2), results);
  cudaDeviceSynchronize();
  for (int i = 0; i < count; ++i) std::printf("%g %g\n", cuCreal(results[i]), cuCimag(results[i]));
  std::printf("%g\n", cuCabs(cuCsub(cuCadd(results[0], results[0]), make_cuDoubleComplex(4, -4))));
  cudaFree(results);
}
