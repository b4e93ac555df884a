cmake_minimum_required(VERSION 3.22)
project(gpulab LANGUAGES CXX)
include(common/cmake/gpulab.cmake)

# A new lesson is one new folder.
file(GLOB lessons CONFIGURE_DEPENDS [0-9][0-9]-*/CMakeLists.txt)
foreach(lesson IN LISTS lessons)
  get_filename_component(folder "${lesson}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()

if(GTest_FOUND)
  add_subdirectory(common/planted)
endif()
add_test(NAME front-door COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/common/tests/front_door.sh")
