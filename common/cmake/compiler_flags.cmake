# The target gpulab_flags: warnings, optimisation and sanitizers, for everything that we compile.

option(GPULAB_NATIVE "Use every instruction of this CPU; the programs may then not run on another" ON)
option(GPULAB_WERROR "Treat warnings as errors" OFF)
option(GPULAB_SANITIZE "Build the host code with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(CheckCXXCompilerFlag)
add_library(gpulab_flags INTERFACE)

set(cxx_flags -Wall -Wextra -Wpedantic -Wshadow -Wconversion -ffp-contract=fast)
# Relaxed constexpr lets a kernel call a plain constexpr function, so that the CPU and the GPU share one definition.
# Line information lets compute-sanitizer and Nsight name source lines, and costs no speed.
# nvcc's warning 445 objects to a lambda whose template arguments are given by hand, which C++20 allows.
set(cuda_flags -Xcompiler=-Wall,-Wextra --expt-relaxed-constexpr -lineinfo -diag-suppress=445)

if(GPULAB_NATIVE)
  check_cxx_compiler_flag(-march=native GPULAB_HAS_MARCH_NATIVE)
  if(GPULAB_HAS_MARCH_NATIVE)
    list(APPEND cxx_flags -march=native)
  endif()
endif()
if(GPULAB_HAS_OPENMP)
  target_link_libraries(gpulab_flags INTERFACE OpenMP::OpenMP_CXX)
else()
  list(APPEND cxx_flags -fopenmp-simd -Wno-unknown-pragmas -Wno-unused-parameter -Wno-unused-variable)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13
   AND fmt_VERSION VERSION_LESS 10)
  list(APPEND cxx_flags -Wno-array-bounds -Wno-stringop-overflow) # false alarms inside fmt's own headers
endif()
if(GPULAB_WERROR)
  list(APPEND cxx_flags -Werror)
  list(APPEND cuda_flags -Werror=all-warnings -Xcompiler=-Werror)
endif()
if(GPULAB_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  list(APPEND cxx_flags ${sanitizers} -D_GLIBCXX_ASSERTIONS)
  if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
    list(APPEND cxx_flags -Wno-pass-failed) # the sanitizers' checks keep an `omp simd` loop from being vectorised
  endif()
  target_link_options(gpulab_flags INTERFACE ${sanitizers})
endif()

target_compile_options(gpulab_flags INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${cxx_flags}>"
                                              "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
