# All that a lesson's CMakeLists.txt needs. Including it finds the back ends and builds common/, once.
include_guard(GLOBAL)

get_filename_component(GPULAB_COMMON "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
file(STRINGS "${GPULAB_COMMON}/VERSION" GPULAB_VERSION)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${GPULAB_COMMON}/VERSION")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Timings mean little without optimisation" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# An installed tree has the same bin/ and lib/ as the build folder, so a program finds the rest from where it is.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/bin")
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

foreach(dependency CLI11:libcli11-dev fmt:libfmt-dev nlohmann_json:nlohmann-json3-dev ZLIB:zlib1g-dev)
  string(REPLACE ":" ";" names ${dependency})
  list(POP_FRONT names package debian_package)
  find_package(${package} QUIET)
  if(NOT ${package}_FOUND)
    message(FATAL_ERROR "gpulab needs ${package}; on Debian and Ubuntu, install ${debian_package}")
  endif()
endforeach()

include("${CMAKE_CURRENT_LIST_DIR}/backends.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/mpi.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/compiler_flags.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/quick_build.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/programs.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/tests.cmake")

# A second tree of programs, which shares lib/ with the first. ./gpulab looks for it, so it is there only if it is of use.
set(GPULAB_WITHOUT_CUDA "${CMAKE_BINARY_DIR}/without-cuda")
if(GPULAB_HAS_CUDA AND NOT GPULAB_IS_GUEST)
  file(MAKE_DIRECTORY "${GPULAB_WITHOUT_CUDA}")
  file(CREATE_LINK ../lib "${GPULAB_WITHOUT_CUDA}/lib" SYMBOLIC)
elseif(NOT GPULAB_IS_GUEST)
  file(REMOVE_RECURSE "${GPULAB_WITHOUT_CUDA}")
endif()

add_subdirectory("${GPULAB_COMMON}" "${CMAKE_BINARY_DIR}/gpulab/common")
if(GPULAB_HAS_SIM)
  add_subdirectory("${GPULAB_SIM_FOLDER}" "${CMAKE_BINARY_DIR}/gpulab/sim")
endif()
