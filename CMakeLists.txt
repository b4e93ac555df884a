cmake_minimum_required(VERSION 3.22)
project(gpulab LANGUAGES CXX)
if(NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/common/tests")
  set(GPULAB_TESTS OFF CACHE BOOL "A handout comes without the tests")
endif()
include(common/cmake/gpulab.cmake)

# A new lesson is one new folder.
file(GLOB lessons CONFIGURE_DEPENDS [0-9][0-9]-*/CMakeLists.txt)
foreach(lesson IN LISTS lessons)
  get_filename_component(folder "${lesson}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()

add_subdirectory(tools/classroom)

if(GTest_FOUND)
  add_subdirectory(common/planted)
endif()
if(GPULAB_TESTS)
  add_test(NAME front-door COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/common/tests/front_door.sh")
endif()
