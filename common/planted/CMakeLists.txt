# A lesson whose variants are wrong on purpose. The tests of common/ run it, to see that the harness catches each.
gpulab_add_program(planted)
set_target_properties(planted PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/tests")
gpulab_add_tests(planted ..)
