# The classroom's tests are Python's unittest, and `verify` on each lesson's exercises.

# The solutions are real CUDA and OpenMP, so they are built, and linted, like all other code.
file(GLOB solutions CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/[0-9][0-9]-*/exercises/*/solution.cpp")
if(GPULAB_HAS_CUDA)
  file(GLOB cuda_solutions CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/[0-9][0-9]-*/exercises/*/solution.cu")
  list(APPEND solutions ${cuda_solutions} drivers.cu)
endif()
if(GPULAB_HAS_OPENMP)
  add_library(gpulab-solutions OBJECT ${solutions} drivers.cpp)
  target_link_libraries(gpulab-solutions PRIVATE gpulab_flags)
  set_target_properties(gpulab-solutions PROPERTIES CUDA_ARCHITECTURES 90-virtual UNITY_BUILD OFF)
endif()

find_program(GPULAB_PYTHON python3)
if(NOT GPULAB_PYTHON)
  message(STATUS "gpulab: the classroom's tests are off: no Python; install python3")
  return()
endif()
set(environment "GPULAB_BUILD=${CMAKE_BINARY_DIR}" "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/..")

file(GLOB tests CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" test_*.py)
foreach(file IN LISTS tests)
  string(REGEX REPLACE "test_(.*)\\.py" "classroom.\\1" test ${file})
  add_test(NAME ${test} COMMAND "${GPULAB_PYTHON}" -B -m unittest ${file} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  set_tests_properties(${test} PROPERTIES ENVIRONMENT "${environment}" SKIP_REGULAR_EXPRESSION "OK \\(skipped" TIMEOUT 900)
endforeach()

file(GLOB folders CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/[0-9][0-9]-*/exercises")
foreach(folder IN LISTS folders)
  get_filename_component(lesson ${folder} DIRECTORY)
  add_test(NAME classroom.exercises.${lesson}
           COMMAND "${GPULAB_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/../main.py" verify --lessons ${lesson} --seed 1 --jobs 1)
  set_tests_properties(classroom.exercises.${lesson} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 3 TIMEOUT 900)
endforeach()
