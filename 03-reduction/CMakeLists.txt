cmake_minimum_required(VERSION 3.22)
project(reduction LANGUAGES CXX)
include(../common/cmake/gpulab.cmake)

gpulab_add_minimal_programs(reduction)
gpulab_add_program(reduction)
gpulab_add_tests(reduction)
