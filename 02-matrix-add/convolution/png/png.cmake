# PNG files come from libpng. Without it, convolution reads and writes only tables.
find_package(PNG 1.6 QUIET)
if(PNG_FOUND)
  target_sources(convolution-objects PRIVATE "${CMAKE_CURRENT_LIST_DIR}/libpng.cpp")
  target_link_libraries(convolution-objects PUBLIC PNG::PNG)
else()
  target_sources(convolution-objects PRIVATE "${CMAKE_CURRENT_LIST_DIR}/absent.cpp")
endif()
