# How a folder becomes a program. Sources are found by pattern, so a new variant needs no edit here.

# Sets `result` to the files in `folder` that match the further arguments.
function(gpulab_find result folder)
  list(TRANSFORM ARGN PREPEND "${folder}/" OUTPUT_VARIABLE patterns)
  file(GLOB files CONFIGURE_DEPENDS ${patterns})
  set(${result} ${files} PARENT_SCOPE)
endfunction()

function(gpulab_find_cuda_sources result folder)
  gpulab_find(files "${folder}" cuda/*.cpp cuda/*.cu cuda/expert/*.cpp cuda/expert/*.cu)
  set(${result} ${files} PARENT_SCOPE)
endfunction()

# Compiles the text of the .cl files in `folder`/opencl into `target`. So that those can include them, the lesson's and
# the harness's follow; of two with one name, the first counts.
function(gpulab_embed_kernels target folder)
  if(NOT GPULAB_HAS_OPENCL)
    return()
  endif()
  set(kernels "")
  foreach(owner IN ITEMS "${folder}" "${CMAKE_CURRENT_SOURCE_DIR}" "${GPULAB_COMMON}")
    file(GLOB found CONFIGURE_DEPENDS "${owner}/opencl/*.cl" "${owner}/opencl/expert/*.cl")
    list(APPEND kernels ${found})
  endforeach()
  list(REMOVE_DUPLICATES kernels)
  set(script "${GPULAB_COMMON}/cmake/embed_kernels.cmake")
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${target}_kernels.cpp")
  add_custom_command(OUTPUT "${output}" DEPENDS ${kernels} "${script}" VERBATIM
                     COMMAND "${CMAKE_COMMAND}" "-DFILES=${kernels}" "-DOUTPUT=${output}" -P "${script}")
  target_sources(${target} PRIVATE "${output}")
endfunction()

# NAME-objects is all of a program but its main.cpp, its cuda/ and its opencl/.
function(gpulab_add_host_objects name folder)
  # What a student edits is compiled alone: neighbouring steps use the same names, and one file is quick to compile again.
  gpulab_find(sources "${folder}" *.cpp expert/*.cpp cpu/*.cpp cpu/expert/*.cpp)
  list(REMOVE_ITEM sources "${folder}/main.cpp")
  add_library(${name}-objects OBJECT ${sources})
  if(GPULAB_SANITIZE)
    # A reference goes by brute force. Unoptimised and under sanitizers, it would take most of the tests' time.
    set_source_files_properties("${folder}/reference.cpp" "${folder}/checking/reference.cpp"
                                PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
  endif()
  gpulab_find(input "${folder}" input/*.cpp)
  gpulab_add_joined(${name}-objects input SOURCES ${input})
  gpulab_find(answers "${folder}" checking/*.cpp output/*.cpp)
  gpulab_add_joined(${name}-objects answers SOURCES ${answers})
  target_include_directories(${name}-objects PUBLIC "${folder}")
  target_link_libraries(${name}-objects PUBLIC gpulab_common)
  gpulab_embed_kernels(${name}-objects "${folder}")
  gpulab_share_standard_headers(${name}-objects)
endfunction()

# Has `target` compiled with whatever a CMakeLists.txt goes on to give to `model`.
function(gpulab_compile_like target model)
  foreach(property INCLUDE_DIRECTORIES COMPILE_DEFINITIONS COMPILE_OPTIONS)
    set_property(TARGET ${target} APPEND PROPERTY ${property} $<TARGET_PROPERTY:${model},${property}>)
  endforeach()
endfunction()

# Adds NAME-BACKEND-objects.
function(gpulab_add_backend_objects name backend)
  set(target ${name}-${backend}-objects)
  add_library(${target} OBJECT ${ARGN})
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(${target} PRIVATE ${name}-objects)
  gpulab_compile_like(${target} ${name}-objects)
endfunction()

# Code for sm_90a runs on Hopper alone, so cuda/expert/hopper/ is built for that whatever the rest is built for. The
# simulator leaves it out. GPULAB_HAS_HOPPER tells the program's other CUDA files that it is there.
function(gpulab_add_hopper_library name folder)
  gpulab_find(sources "${folder}" cuda/expert/hopper/*.cu)
  if(NOT sources OR CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12.5)
    return()
  endif()
  set(target ${name}-hopper)
  add_library(${target} STATIC ${sources})
  set_target_properties(${target} PROPERTIES CUDA_ARCHITECTURES OFF UNITY_BUILD OFF)
  target_compile_options(${target} PRIVATE -gencode=arch=compute_90a,code=sm_90a)
  target_include_directories(${target} PRIVATE "${folder}" "${GPULAB_COMMON}")
  target_link_libraries(${target} PRIVATE gpulab_flags fmt::fmt CUDA::cudart_static)
  target_link_libraries(${name}-cuda-objects PRIVATE ${target})
  target_compile_definitions(${name}-cuda-objects PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:GPULAB_HAS_HOPPER>)
endfunction()

function(gpulab_add_gpu_objects name folder)
  gpulab_find_cuda_sources(sources "${folder}")
  if(GPULAB_HAS_CUDA AND sources)
    gpulab_add_backend_objects(${name} cuda ${sources})
    target_link_libraries(${name}-cuda-objects PRIVATE gpulab_cuda)
    gpulab_share_standard_headers(${name}-cuda-objects)
    gpulab_add_hopper_library(${name} "${folder}")
  endif()
  gpulab_find(sources "${folder}" opencl/*.cpp opencl/expert/*.cpp)
  if(GPULAB_HAS_OPENCL AND sources)
    gpulab_add_backend_objects(${name} opencl ${sources})
    gpulab_share_headers(${name}-opencl-objects opencl gpulab_common
                         HEADERS ${GPULAB_STANDARD_HEADERS} <opencl/workspace.hpp>)
  endif()
endfunction()

# Links all of the program `name` but its main.cpp into `target`.
function(gpulab_link_objects target name with_cuda)
  target_link_libraries(${target} PRIVATE ${name}-objects $<TARGET_NAME_IF_EXISTS:${name}-opencl-objects>)
  if(with_cuda)
    target_link_libraries(${target} PRIVATE $<TARGET_NAME_IF_EXISTS:${name}-cuda-objects> gpulab_cuda)
  else()
    target_link_libraries(${target} PRIVATE gpulab_no_cuda)
  endif()
endfunction()

function(gpulab_add_executable target name folder with_cuda)
  # As a source of the program itself, main.cpp would wait for the simulator's library, and then be compiled on its own.
  add_library(${target}-main OBJECT "${folder}/main.cpp")
  gpulab_link_objects(${target}-main ${name} ${with_cuda})
  gpulab_compile_like(${target}-main ${target})
  gpulab_share_standard_headers(${target}-main)
  set_target_properties(${target}-main PROPERTIES EXCLUDE_FROM_ALL ON)
  add_executable(${target} $<TARGET_OBJECTS:${target}-main>)
  gpulab_link_objects(${target} ${name} ${with_cuda})
  if(TARGET ${name}-sim)
    gpulab_load_sim_backend(${target} ${name})
  endif()
endfunction()

# gpulab_add_program(NAME [FOLDER]) builds bin/NAME from a folder with a main.cpp, by default the current one.
function(gpulab_add_program name)
  if(NOT GPULAB_COMMON)
    message(FATAL_ERROR "With lessons in several folders, call gpulab_set_up() in the CMakeLists.txt above them")
  endif()
  get_filename_component(folder "./${ARGN}" ABSOLUTE)
  gpulab_add_host_objects(${name} "${folder}")
  gpulab_add_gpu_objects(${name} "${folder}")
  if(GPULAB_HAS_SIM)
    gpulab_add_sim_backend(${name} "${folder}")
  endif()
  gpulab_add_executable(${name} ${name} "${folder}" ${GPULAB_HAS_CUDA})
  set_property(GLOBAL APPEND PROPERTY GPULAB_PROGRAMS ${name})

  # The same objects without the CUDA, for `./gpulab run` where there is no driver. It leaves bin/NAME as it is.
  if(GPULAB_HAS_CUDA AND NOT GPULAB_IS_GUEST)
    gpulab_add_executable(${name}-without-cuda ${name} "${folder}" FALSE)
    set_target_properties(${name}-without-cuda PROPERTIES EXCLUDE_FROM_ALL ON OUTPUT_NAME ${name}
                                                          RUNTIME_OUTPUT_DIRECTORY "${GPULAB_WITHOUT_CUDA}/bin")
  endif()
endfunction()

# If `folder` has minimal/with_PACKAGE.py, CTest runs it, and compares its kernel with that of minimal/`original`.
function(gpulab_add_minimal_python lesson folder package original)
  gpulab_find(program "${folder}" minimal/with_${package}.py)
  if(NOT program OR GPULAB_SANITIZE)
    return()
  endif()
  set(test ${lesson}.minimal.${package})
  add_test(NAME ${test} COMMAND bash "${GPULAB_COMMON}/cmake/python_with.sh" ${package} "${program}")
  set_tests_properties(${test} PROPERTIES SKIP_REGULAR_EXPRESSION
                       "No (CUDA|OpenCL) device;No Py(CUDA|OpenCL);python3: not found")
  add_test(NAME ${test}.same-kernel COMMAND "${CMAKE_COMMAND}" "-DPYTHON=${program}"
           "-DORIGINAL=${folder}/minimal/${original}" -P "${GPULAB_COMMON}/cmake/same_kernel.cmake")
endfunction()

# gpulab_add_minimal_programs(LESSON [FOLDER]) builds each program in FOLDER/minimal/ as bin/LESSON-minimal-NAME, with
# none of our code, and has CTest run it.
function(gpulab_add_minimal_programs lesson)
  get_filename_component(folder "./${ARGN}" ABSOLUTE)
  gpulab_find(sources "${folder}" minimal/*.cpp minimal/*.cu)
  foreach(source IN LISTS sources)
    get_filename_component(name "${source}" NAME_WE)
    if(name MATCHES "^mpi")
      gpulab_add_mpi_program(${lesson} "${source}")
      continue()
    endif()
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
  gpulab_add_minimal_python(${lesson} "${folder}" pycuda cuda.cu)
  gpulab_add_minimal_python(${lesson} "${folder}" pyopencl opencl.cpp)
endfunction()
