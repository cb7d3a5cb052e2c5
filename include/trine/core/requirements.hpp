// Stops a compiler that cannot build Trine, with one message.
//
// Each message is the name of a header that does not exist. That ends the compilation at once,
// whereas after #error the compiler goes on, and buries the cause under thousands of other errors.
#pragma once

#if defined(__clang__) && __clang_major__ < 14
#include "Trine: this clang is too old. Use clang 14 or later"
#elif !defined(__clang__) && defined(__GNUC__) && __GNUC__ < 12
#include "Trine: this g++ is too old. Use g++ 12 or later"
#elif defined(__NVCC__) && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ < 1206
#include "Trine: this nvcc is too old. Use CUDA 12.6 or later"
#elif __cplusplus < 202002L && !(defined(_MSVC_LANG) && _MSVC_LANG >= 202002L)
#include "Trine: this file needs C++20. Compile it with -std=c++20"
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#include "Trine: GPU code needs compute capability 7.0 or more. Give nvcc -arch=native or -arch=sm_75, or set CMAKE_CUDA_ARCHITECTURES"
#endif
