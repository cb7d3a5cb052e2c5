cmake_minimum_required(VERSION 3.24)
project(trine_level LANGUAGES CXX)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

# An installed Trine, or else the one that this sample is part of.
find_package(trine CONFIG QUIET)
if(NOT trine_FOUND)
  set(TRINE_MPI OFF CACHE STRING "")
  add_subdirectory(../.. trine EXCLUDE_FROM_ALL)
endif()

# NOMINSIZE keeps nanobind from asking for -Os, which vectorises nothing.
nanobind_add_module(_native NOMINSIZE native.cpp)
target_link_libraries(_native PRIVATE trine::trine)
if(trine_HAS_CUDA)
  if(NOT DEFINED CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    find_package(CUDAToolkit REQUIRED)
    set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
  endif()
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 75)  # any later card compiles its PTX
  endif()
  enable_language(CUDA)
  set_source_files_properties(native.cpp PROPERTIES LANGUAGE CUDA)
  set_target_properties(_native PROPERTIES CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}")
endif()
install(TARGETS _native LIBRARY DESTINATION trine_level)
