# What only nvcc builds of matmul. The simulator has a cuBLAS of its own.
add_library(matmul-native STATIC "${CMAKE_CURRENT_LIST_DIR}/loading/cublas.cpp")
target_include_directories(matmul-native PRIVATE "${CMAKE_CURRENT_LIST_DIR}/.." "${GPULAB_COMMON}")
target_link_libraries(matmul-native PRIVATE gpulab_flags CUDA::cudart_static ${CMAKE_DL_LIBS})
target_compile_definitions(matmul-native PRIVATE "MATMUL_TOOLKIT_LIBRARIES=\"${CUDAToolkit_LIBRARY_DIR}\"")
target_link_libraries(matmul-cuda-objects PRIVATE matmul-native)
