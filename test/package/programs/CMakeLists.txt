cmake_minimum_required(VERSION 3.22)
project(app CXX)

find_package(trine ${WANTED_VERSION} REQUIRED)

add_executable(app app.cpp)
target_link_libraries(app PRIVATE trine::trine)

if(trine_HAS_CUDA)
  set(CMAKE_CUDA_ARCHITECTURES 75)
  enable_language(CUDA)
  add_executable(app_cuda app.cu)
  target_link_libraries(app_cuda PRIVATE trine::trine)
endif()
