# `cmake --install`: the build's bin/ and lib/, and the course itself in share/gpulab/. Nothing in it names its prefix.

get_property(programs GLOBAL PROPERTY GPULAB_PROGRAMS)
list(TRANSFORM programs APPEND -sim OUTPUT_VARIABLE simulated_ladders)
foreach(target IN LISTS programs simulated_ladders ITEMS gpulab-sim gpulab_sim_runtime gpulab_openmp_watcher)
  if(TARGET ${target})
    install(TARGETS ${target} RUNTIME DESTINATION bin LIBRARY DESTINATION lib)
  endif()
endforeach()
if(TARGET gpulab-opencl-driver)
  install(TARGETS gpulab-opencl-driver DESTINATION lib)
endif()
install(DIRECTORY "${CMAKE_BINARY_DIR}/lib/gpulab" DESTINATION lib)
install(PROGRAMS packaging/launcher.sh DESTINATION bin RENAME gpulab)

# Students read the sources, `handout` copies them, and find_package builds them.
file(GLOB lesson_folders RELATIVE "${PROJECT_SOURCE_DIR}" [0-9][0-9]-*)
install(DIRECTORY ${lesson_folders} common docs examples records tools DESTINATION share/gpulab
        PATTERN tests EXCLUDE PATTERN planted EXCLUDE PATTERN benchmarks EXCLUDE PATTERN __pycache__ EXCLUDE
        REGEX "/(minimal/[a-z_]+|build)$" EXCLUDE)
install(FILES CHANGELOG.md CMakeLists.txt README.md .gitignore DESTINATION share/gpulab)
install(PROGRAMS gpulab DESTINATION share/gpulab)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(gpulabConfigVersion.cmake VERSION ${GPULAB_VERSION} COMPATIBILITY SameMajorVersion
                                 ARCH_INDEPENDENT)
install(FILES packaging/gpulabConfig.cmake "${CMAKE_BINARY_DIR}/gpulabConfigVersion.cmake"
        DESTINATION lib/cmake/gpulab)
