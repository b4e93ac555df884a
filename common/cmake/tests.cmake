# Tests. A lesson builds without GoogleTest and Oclgrind; it then has only its minimal/ programs as tests.

enable_testing()
option(GPULAB_TESTS "Build the tests, if GoogleTest is there" ON)
if(GPULAB_TESTS)
  find_package(GTest QUIET)
  find_program(GPULAB_OCLGRIND oclgrind)
endif()
if(GTest_FOUND)
  include(GoogleTest)
  message(STATUS "gpulab: tests are on")
elseif(GPULAB_TESTS)
  message(STATUS "gpulab: most tests are off: no GoogleTest; install libgtest-dev")
endif()

# gpulab_add_tests(PROGRAM [FOLDER]) builds FOLDER/tests/*.cpp. They can call the program's code, and run the program.
function(gpulab_add_tests program)
  if(NOT GTest_FOUND)
    return()
  endif()
  get_filename_component(folder "./${ARGN}" ABSOLUTE)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/tests/*.cpp")
  add_executable(${program}-tests ${sources})
  add_dependencies(${program}-tests ${program})
  target_link_libraries(${program}-tests PRIVATE ${program}-objects gpulab_testing)
  set_target_properties(${program}-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/tests")
  gtest_discover_tests(${program}-tests TEST_PREFIX ${program}. DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                       DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 900)
endfunction()
