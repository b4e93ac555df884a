# Most of a build goes on the libraries' headers. A unity build, which CI makes, compiles those once for all programs and
# once for all tests. Other builds do not, since a file could then use a header that it has not included.

# Has `target` use the headers of `group`. The first call compiles them, as a user of `library` with `OPTIONS` would.
function(gpulab_share_headers target group library)
  if(NOT CMAKE_UNITY_BUILD)
    return()
  endif()
  set(owner gpulab_${group}_headers)
  if(NOT TARGET ${owner})
    cmake_parse_arguments(PARSE_ARGV 3 given "" "" "HEADERS;OPTIONS")
    file(GENERATE OUTPUT "${CMAKE_BINARY_DIR}/${owner}.cpp" CONTENT "")
    add_library(${owner} OBJECT "${CMAKE_BINARY_DIR}/${owner}.cpp")
    target_link_libraries(${owner} PRIVATE ${library})
    target_compile_options(${owner} PRIVATE ${given_OPTIONS})
    target_precompile_headers(${owner} PRIVATE ${given_HEADERS})
  endif()
  target_precompile_headers(${target} REUSE_FROM ${owner})
endfunction()
