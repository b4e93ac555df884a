# What only nvcc builds of matmul. The simulator has a cuBLAS of its own, and none of Hopper's own instructions.
add_library(matmul-native STATIC "${CMAKE_CURRENT_LIST_DIR}/loading/cublas.cpp")
target_include_directories(matmul-native PRIVATE "${CMAKE_CURRENT_LIST_DIR}/.." "${GPULAB_COMMON}")
target_link_libraries(matmul-native PRIVATE gpulab_flags CUDA::cudart_static ${CMAKE_DL_LIBS})
target_compile_definitions(matmul-native PRIVATE "MATMUL_TOOLKIT_LIBRARIES=\"${CUDAToolkit_LIBRARY_DIR}\"")
target_link_libraries(matmul-cuda-objects PRIVATE matmul-native)

# Code for sm_90a runs on Hopper alone, so it is built for that whatever the rest is built for.
if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.5)
  target_sources(matmul-native PRIVATE "${CMAKE_CURRENT_LIST_DIR}/expert/hopper/multiply.cu")
  set_target_properties(matmul-native PROPERTIES CUDA_ARCHITECTURES OFF UNITY_BUILD OFF)
  target_compile_options(matmul-native PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:-gencode=arch=compute_90a,code=sm_90a>")
  set_source_files_properties("${CMAKE_CURRENT_LIST_DIR}/expert/tensor_pipeline.cu"
                              PROPERTIES COMPILE_DEFINITIONS MATMUL_HAS_HOPPER)
endif()
