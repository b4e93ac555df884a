// The simulator's stand-in for CUDA's header. Like nvcc, the simulator includes it in every .cu file.
#pragma once

// CUDA's header brings these in, and programs rely on it.
// NOLINTBEGIN(modernize-deprecated-headers)
#include <assert.h>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
// NOLINTEND(modernize-deprecated-headers)

#include <new>
#include <utility>

#define CUDART_VERSION 13000
#define CUDA_VERSION CUDART_VERSION
#define CUDART_CB
// NVIDIA's helper_cuda.h tests for these.
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__
#define __forceinline__ __inline__
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))

#ifdef __CUDACC__
// These pass through the preprocessor unchanged, for the source pass to find.
#define __global__ __global__
#define __device__ __device__
#define __host__ __host__
#define __shared__ __shared__
#define __constant__ __constant__
#define __managed__ __managed__
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __builtin_assume(condition) static_cast<void>(0)
#else
#define __device__
#define __host__
#endif

#include "gpulab_sim/atomics.hpp"
#include "gpulab_sim/bits.hpp"
#include "gpulab_sim/maths.hpp"
#include "gpulab_sim/runtime_api.hpp"
#include "gpulab_sim/threads.hpp"
#include "gpulab_sim/translated.hpp"
#include "gpulab_sim/vector_types.hpp"
