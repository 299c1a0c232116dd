cmake_minimum_required(VERSION 3.18)
project(scale LANGUAGES C CXX CUDA)
find_package(CUDAToolkit 12 REQUIRED)

add_library(kernels SHARED scale.cu shift.cu)
target_compile_definitions(kernels PRIVATE FACTOR=3)
set_target_properties(kernels PROPERTIES CUDA_ARCHITECTURES "70;80" CUDA_STANDARD 17
                                         CUDA_SEPARABLE_COMPILATION ON)

add_executable(app main.c)
target_link_libraries(app kernels CUDA::cudart)
