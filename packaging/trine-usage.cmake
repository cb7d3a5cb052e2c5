# What a target that links Trine inherits, whether Trine is installed or a subdirectory.

function(_trine_set_usage target include_folder host_flags nvcc_flags)
  set(features cxx_std_20)
  if(CMAKE_VERSION VERSION_LESS 3.25.2)
    list(APPEND nvcc_flags --std=c++20)
  else()
    # CMake refuses this feature in a directory without CUDA, if another directory enables CUDA.
    list(APPEND features "$<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_20>")
  endif()
  set_target_properties(${target} PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${include_folder}"
    INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "${include_folder}"
    INTERFACE_COMPILE_FEATURES "${features}"
    INTERFACE_COMPILE_OPTIONS
      "$<$<COMPILE_LANGUAGE:CXX>:${host_flags}>;$<$<COMPILE_LANGUAGE:CUDA>:${nvcc_flags}>")
endfunction()
