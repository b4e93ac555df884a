# `cpack`: a .tar.gz of the installed tree, and on Debian and Ubuntu a .deb.

set(CPACK_PACKAGE_VERSION ${GPULAB_VERSION})
set(CPACK_PACKAGE_VENDOR gpulab)
set(CPACK_PACKAGE_CONTACT gpulab CACHE STRING "Who maintains the packages that you build: Name <address>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Six lessons in parallel programming, on the CPU, in CUDA and in OpenCL")
set(CPACK_PACKAGE_DESCRIPTION "One harness checks and times every variant. With no GPU, CUDA runs in a simulator.")
set(CPACK_PACKAGE_FILE_NAME "gpulab-${GPULAB_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_GENERATOR TGZ)
set(CPACK_SOURCE_GENERATOR "") # git archive does that

find_program(GPULAB_DPKG dpkg)
if(GPULAB_DPKG)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION education)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON) # finds the libraries that we link; the lists below are of what we run
set(needed "python3 (>= 3.10)" "gnuplot-nox | gnuplot" g++ binutils)
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  # The simulator runs the compiler that built it.
  string(REGEX MATCH "^[0-9]+" major "${CMAKE_CXX_COMPILER_VERSION}")
  list(APPEND needed clang-${major})
endif()
if(GPULAB_HAS_OPENCL)
  list(APPEND needed "pocl-opencl-icd | opencl-icd" oclgrind)
endif()
list(JOIN needed ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS bubblewrap)
# For a handout, and for a lesson of one's own.
set(to_build cmake ninja-build libcli11-dev libfmt-dev nlohmann-json3-dev zlib1g-dev ocl-icd-opencl-dev
             opencl-clhpp-headers clang libomp-dev libthrust-dev libcub-dev libpng-dev)
list(JOIN to_build ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)

set(CPACK_GPULAB_NATIVE ${GPULAB_NATIVE})
set(CPACK_PROJECT_CONFIG_FILE "${CMAKE_CURRENT_LIST_DIR}/for_each_package.cmake")
include(CPack)
