// What Trine needs to know about the compiler, and the guard on the same-bits flags.
#pragma once

#include <trine/core/requirements.hpp>

#if !defined(TRINE_ALLOW_DIFFERENT_BITS)
#if !defined(TRINE_SAME_BITS_FLAGS)
#error \
    "Trine: this file lacks the flags that give the same bits in every mode. Build it with the flags of the trine or trine-cuda package, or define TRINE_ALLOW_DIFFERENT_BITS to give up that promise."
#elif defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    defined(__NO_SIGNED_ZEROS__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error \
    "Trine: -ffast-math and its parts change results, so modes would not give the same bits. Remove the flag, or define TRINE_ALLOW_DIFFERENT_BITS to give up that promise."
#endif
#endif

// TRINE_CPU_TARGETS names the vector targets that this file's loops are compiled for.
// TRINE_TARGET_BITS has a bit for each CpuTarget among them.
#define TRINE_JOIN(a, b) TRINE_JOIN_EXPANDED(a, b)
#define TRINE_JOIN_EXPANDED(a, b) a##b
#define TRINE_TARGET_BITS_baseline 1
#define TRINE_TARGET_BITS_avx2 2
#define TRINE_TARGET_BITS_up_to_avx2 3
#define TRINE_TARGET_BITS_avx512 4
#define TRINE_TARGET_BITS_all 7
#if !defined(TRINE_CPU_TARGETS)
#define TRINE_TARGET_BITS TRINE_TARGET_BITS_all
#elif TRINE_JOIN(TRINE_TARGET_BITS_, TRINE_CPU_TARGETS) == 0
#error "Trine: TRINE_CPU_TARGETS must be baseline, avx2, avx512, up_to_avx2 or all"
#define TRINE_TARGET_BITS TRINE_TARGET_BITS_all
#else
#define TRINE_TARGET_BITS TRINE_JOIN(TRINE_TARGET_BITS_, TRINE_CPU_TARGETS)
#endif

// The verbs' inline namespace is named after those targets, or the linker would keep one file's
// call for another file that asked for other targets.
#if TRINE_TARGET_BITS == TRINE_TARGET_BITS_all
#define TRINE_FOR_TARGETS(name) name
#else
#define TRINE_FOR_TARGETS(name) TRINE_JOIN(name##_for_, TRINE_CPU_TARGETS)
#endif

// TRINE_HD marks a function that runs on the host and on the GPU.
// TRINE_NVCC is 1 in a file that nvcc compiles; TRINE_DEVICE_PASS is 1 while it emits GPU code.
#if defined(__CUDACC__)
#define TRINE_NVCC 1
#define TRINE_HD __host__ __device__
#define TRINE_COMPILER_NAMESPACE TRINE_FOR_TARGETS(nvcc_compiled)
#else
#define TRINE_NVCC 0
#define TRINE_HD
#define TRINE_COMPILER_NAMESPACE TRINE_FOR_TARGETS(host_compiled)
#endif

#if defined(__CUDA_ARCH__)
#define TRINE_DEVICE_PASS 1
#define TRINE_UNROLL _Pragma("unroll")
#else
#define TRINE_DEVICE_PASS 0
#define TRINE_UNROLL
#endif

#if defined(__SANITIZE_ADDRESS__)
#define TRINE_SANITIZED 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define TRINE_SANITIZED 1
#endif
#endif
#ifndef TRINE_SANITIZED
#define TRINE_SANITIZED 0
#endif

// Stands before a loop over axes. Unless that is unrolled early, what it indexes stays in memory.
#define TRINE_PRAGMA(text) _Pragma(#text)
#if TRINE_DEVICE_PASS
#define TRINE_EACH_AXIS TRINE_UNROLL
#elif defined(__GNUC__) && !defined(__clang__)
#define TRINE_EACH_AXIS TRINE_GCC_UNROLL(8)
#else
#define TRINE_EACH_AXIS
#endif

// The sanitizers' checks hide a loop's count from g++, which then takes minutes to look for it.
#if TRINE_SANITIZED
#define TRINE_GCC_UNROLL(most)
#elif TRINE_NVCC  // It passes the pragma on, and would warn that it does not know it.
#define TRINE_GCC_UNROLL(most)     \
  TRINE_PRAGMA(nv_diagnostic push) \
  TRINE_PRAGMA(nv_diag_suppress 1675) TRINE_PRAGMA(GCC unroll most) TRINE_PRAGMA(nv_diagnostic pop)
#else
#define TRINE_GCC_UNROLL(most) TRINE_PRAGMA(GCC unroll most)
#endif

// Whether clang compiles this pass, which is for the host.
#if defined(__clang__) && !TRINE_DEVICE_PASS
#define TRINE_CLANG 1
#else
#define TRINE_CLANG 0
#endif

// A function that must take on its caller's vector target.
#if defined(__GNUC__)
#define TRINE_INLINE inline __attribute__((always_inline))
#define TRINE_NOINLINE __attribute__((noinline))
#else
#define TRINE_INLINE __forceinline
#define TRINE_NOINLINE __declspec(noinline)
#endif

// A condition that nearly always holds. g++ does not apply [[likely]] to each operand of &&.
#if defined(__GNUC__)
#define TRINE_LIKELY(condition) (__builtin_expect(condition, 1) != 0)
#else
#define TRINE_LIKELY(condition) (condition)
#endif

// TRINE_CALLS_ROUTINE marks a function that calls the user's code, which is to be inlined into it
// at every depth. g++ 12 stops at an always_inline function, and at a clone; clang does one level.
#if TRINE_DEVICE_PASS || !defined(__GNUC__)
#define TRINE_CALLS_ROUTINE TRINE_INLINE
#elif defined(__clang__)
#define TRINE_CALLS_ROUTINE TRINE_INLINE __attribute__((flatten))
#else
#define TRINE_CALLS_ROUTINE inline __attribute__((flatten, noclone))
#endif

// TRINE_FLATTEN does the same for clang alone, on a function that stays out of line.
#if defined(__clang__) && !TRINE_NVCC
#define TRINE_FLATTEN __attribute__((flatten))
#else
#define TRINE_FLATTEN
#endif

// Stands before a TRINE_HD template that is only ever run on one side.
#if TRINE_NVCC
#define TRINE_ONE_SIDED _Pragma("nv_exec_check_disable")
#else
#define TRINE_ONE_SIDED
#endif

// A routine written in place. nvcc calls a __host__ __device__ lambda through a pointer on the
// host, so the body is expanded once for each side.
#if TRINE_NVCC
#define TRINE_LAMBDA(...) ::trine::detail::twin([=] __VA_ARGS__, [=] __device__ __VA_ARGS__)
#else
#define TRINE_LAMBDA(...) [=] __VA_ARGS__
#endif

namespace trine::detail {

#if defined(TRINE_CHECKED)
inline constexpr bool checked_build = true;
#else
inline constexpr bool checked_build = false;
#endif

// Whether this is host code at -O0, where every layer of inline functions costs time.
#if defined(__OPTIMIZE__) || TRINE_DEVICE_PASS
inline constexpr bool unoptimised_build = false;
#else
inline constexpr bool unoptimised_build = true;
#endif

}  // namespace trine::detail
