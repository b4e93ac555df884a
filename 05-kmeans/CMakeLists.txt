cmake_minimum_required(VERSION 3.22)
project(kmeans LANGUAGES CXX)
include(../common/cmake/gpulab.cmake)

gpulab_add_minimal_programs(kmeans)
gpulab_add_program(kmeans)
gpulab_add_tests(kmeans)
