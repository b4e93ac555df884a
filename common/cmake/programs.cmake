# How a folder becomes a program. Sources are found by pattern, so a new variant needs no edit here.

# Sets `result` to the sources in `folder` and in its cpu/, cuda/ and opencl/, as far as those back ends are on.
function(gpulab_find_sources result folder)
  set(patterns *.cpp cpu/*.cpp)
  if(GPULAB_HAS_CUDA)
    list(APPEND patterns cuda/*.cpp cuda/*.cu)
  endif()
  if(GPULAB_HAS_OPENCL)
    list(APPEND patterns opencl/*.cpp)
  endif()
  list(TRANSFORM patterns PREPEND "${folder}/")
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Compiles the text of the .cl files in `folder`/opencl into `target`. So that those can include them, the lesson's and
# the harness's follow; of two with one name, the first counts.
function(gpulab_embed_kernels target folder)
  if(NOT GPULAB_HAS_OPENCL)
    return()
  endif()
  set(kernels "")
  foreach(owner IN ITEMS "${folder}" "${CMAKE_CURRENT_SOURCE_DIR}" "${GPULAB_COMMON}")
    file(GLOB found CONFIGURE_DEPENDS "${owner}/opencl/*.cl")
    list(APPEND kernels ${found})
  endforeach()
  list(REMOVE_DUPLICATES kernels)
  set(script "${GPULAB_COMMON}/cmake/embed_kernels.cmake")
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${target}_kernels.cpp")
  add_custom_command(OUTPUT "${output}" DEPENDS ${kernels} "${script}" VERBATIM
                     COMMAND "${CMAKE_COMMAND}" "-DFILES=${kernels}" "-DOUTPUT=${output}" -P "${script}")
  target_sources(${target} PRIVATE "${output}")
endfunction()

# gpulab_add_program(NAME [FOLDER]) builds bin/NAME from a folder with a main.cpp, by default the current one.
# All but main.cpp goes into NAME-objects, which the program's tests link too.
function(gpulab_add_program name)
  get_filename_component(folder "./${ARGN}" ABSOLUTE)
  gpulab_find_sources(sources "${folder}")
  list(REMOVE_ITEM sources "${folder}/main.cpp")
  add_library(${name}-objects OBJECT ${sources})
  # Neighbouring steps use the same names, so CMAKE_UNITY_BUILD must not join them.
  file(GLOB steps "${folder}/cpu/*" "${folder}/cuda/*" "${folder}/opencl/*")
  set_source_files_properties(${steps} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_include_directories(${name}-objects PUBLIC "${folder}")
  target_link_libraries(${name}-objects PUBLIC gpulab_common)
  gpulab_embed_kernels(${name}-objects "${folder}")

  add_executable(${name} "${folder}/main.cpp")
  if(GPULAB_HAS_SIM)
    gpulab_add_sim_backend(${name} "${folder}")
  endif()
  target_link_libraries(${name} PRIVATE ${name}-objects)
endfunction()

# Builds each program in minimal/ as bin/LESSON-minimal-NAME, with none of our code, and has CTest run it.
function(gpulab_add_minimal_programs lesson)
  file(GLOB sources CONFIGURE_DEPENDS minimal/*.cpp minimal/*.cu)
  foreach(source IN LISTS sources)
    get_filename_component(name "${source}" NAME_WE)
    if(name STREQUAL "cuda" AND GPULAB_HAS_SIM)
      add_test(NAME ${lesson}.minimal.sim COMMAND gpulab-sim "${source}")
    endif()
    if((source MATCHES "\\.cu$" AND NOT GPULAB_HAS_CUDA) OR (name STREQUAL "opencl" AND NOT GPULAB_HAS_OPENCL))
      continue()
    endif()
    set(target ${lesson}-minimal-${name})
    add_executable(${target} "${source}")
    target_link_libraries(${target} PRIVATE gpulab_flags $<$<STREQUAL:${name},opencl>:gpulab_opencl_api>)
    add_test(NAME ${lesson}.minimal.${name} COMMAND ${target})
    set_tests_properties(${lesson}.minimal.${name} PROPERTIES SKIP_REGULAR_EXPRESSION "No (CUDA|OpenCL) device")
  endforeach()
endfunction()
