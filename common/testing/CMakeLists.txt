# What the tests of every lesson share.
add_library(gpulab_testing STATIC backends.cpp program.cpp temporary_folder.cpp)
target_link_libraries(gpulab_testing PUBLIC gpulab_common GTest::gmock_main GTest::gmock GTest::gtest
                                            nlohmann_json::nlohmann_json ZLIB::ZLIB)
target_compile_options(gpulab_testing PRIVATE -O0)
target_compile_definitions(gpulab_testing PRIVATE "GPULAB_OCLGRIND=\"$<$<BOOL:${GPULAB_OCLGRIND}>:${GPULAB_OCLGRIND}>\"")
# It needs a lesson's kernels, which the simulator's tests do not have.
set_source_files_properties(backends.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
