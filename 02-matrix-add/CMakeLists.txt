cmake_minimum_required(VERSION 3.22)
project(matrix-add LANGUAGES CXX)
include(../common/cmake/gpulab.cmake)

gpulab_add_minimal_programs(matrix-add)
gpulab_add_program(matrix-add)
gpulab_add_tests(matrix-add)

gpulab_add_minimal_programs(matmul matmul)
gpulab_add_program(matmul matmul)
if(GPULAB_HAS_CUDA)
  include(matmul/cuda/native.cmake)
endif()
gpulab_add_tests(matmul matmul)

gpulab_add_minimal_programs(convolution convolution)
gpulab_add_program(convolution convolution)
gpulab_add_tests(convolution convolution)
include(convolution/png/png.cmake)
