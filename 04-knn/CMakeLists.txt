cmake_minimum_required(VERSION 3.22)
project(knn LANGUAGES CXX)
include(../common/cmake/gpulab.cmake)

gpulab_add_minimal_programs(knn)
gpulab_add_program(knn)
gpulab_add_tests(knn)
gpulab_add_program(mutual-info mutual-info)
gpulab_add_tests(mutual-info mutual-info)
