cmake_minimum_required(VERSION 3.22)
project(bfs LANGUAGES CXX)
include(../common/cmake/gpulab.cmake)

gpulab_add_minimal_programs(bfs)
gpulab_add_program(bfs)
gpulab_add_tests(bfs)
