# Builds a lesson's cuda/ a second time, for the simulator, into a shared library that hides its names from nvcc's copy.

# Sets `result` to the object files. `name` keeps one program's apart from another's.
function(gpulab_compile_for_sim result name folder)
  # nvcc reports a real mistake in a file. Without it, we must.
  set(mode $<IF:$<BOOL:${GPULAB_HAS_CUDA}>,lenient,strict>)
  set(fmt_folders $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
  set(objects "")
  foreach(source IN LISTS ARGN)
    get_filename_component(file "${source}" NAME)
    set(object "${CMAKE_CURRENT_BINARY_DIR}/${name}-sim-${file}.o")
    add_custom_command(OUTPUT "${object}" DEPENDS "${source}" gpulab-sim-variant DEPFILE "${object}.d"
                       COMMAND gpulab-sim-variant "${source}" "${object}" ${mode} "-I${folder}" "-I${GPULAB_COMMON}"
                               "$<$<BOOL:${fmt_folders}>:-idirafter$<JOIN:${fmt_folders},;-idirafter>>"
                       COMMENT "Compiling ${name}'s ${file} for the simulator" COMMAND_EXPAND_LISTS VERBATIM)
    list(APPEND objects "${object}")
  endforeach()
  set(${result} ${objects} PARENT_SCOPE)
endfunction()

function(gpulab_add_sim_backend name folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/cuda/*.cpp" "${folder}/cuda/*.cu")
  if(NOT sources MATCHES "/cuda/ladder\\.")
    return()
  endif()
  gpulab_compile_for_sim(objects ${name} "${folder}" ${sources})
  # Its calls into the lesson and the harness are left for the program to answer.
  add_library(${name}-sim SHARED ${objects})
  set_target_properties(${name}-sim PROPERTIES LINKER_LANGUAGE CXX LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib")
  target_link_libraries(${name}-sim PRIVATE gpulab_sim_backend)
  target_link_options(${name}-sim PRIVATE ${GPULAB_SIM_LINK_OPTIONS} LINKER:--undefined=gpulab_sim_backend)

  # Before gpulab_common, so that the linker takes from that what the library needs.
  target_link_libraries(${name} PRIVATE gpulab_sim_attach ${name}-sim)
endfunction()
