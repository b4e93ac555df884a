# All that gpulab builds and runs with, for Linux and a user with no root. docs/installing.md has the commands.
name: gpulab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake>=3.22
  - ninja
  - cli11
  - fmt
  - nlohmann_json
  - zlib
  - libpng  # pictures for convolution
  # OpenCL, with the CPU as its device
  - ocl-icd
  - clhpp
  - pocl-cpu
  # the simulator
  - clangxx
  - llvm-openmp
  - cccl<3  # Thrust and CUB. Version 3.2 needs the driver API, which the simulator lacks.
  - binutils
  # exercises, grading and the report
  - python>=3.10
  - bubblewrap
  - gnuplot
  # the minimal programs that use MPI, and Python
  - openmpi
  - pyopencl
  # tests
  - gtest
  - gmock
