// Only a check includes the drivers. This file brings them before nvcc's warnings, and clang-tidy, on any machine.
#include "../drivers/cuda_driver.cuh"
