# CMakeLists.txt reads the lists of sources, so keep them literal.
trine_sources = files(
  'checks/binning.cpp',
  'checks/compare.cpp',
  'checks/element_bits.cpp',
  'checks/overlap.cpp',
  'checks/positions.cpp',
  'checks/region.cpp',
  'checks/shared_bytes.cpp',
  'checks/stencil.cpp',
  'checks/strides.cpp',
  'checks/tensor.cpp',
  'cpu/compiled_sum.cpp',
  'cpu/copy.cpp',
  'cpu/float_environment.cpp',
  'cpu/float_extremes.cpp',
  'cpu/float_sum.cpp',
  'cpu/forest.cpp',
  'cpu/packing.cpp',
  'cpu/short_sums.cpp',
  'cpu/slot_counts.cpp',
  'cpu/team.cpp',
  'cpu/threads.cpp',
  'cpu/turns.cpp',
  'cpu/vector_sort.cpp',
  'device/fault_log.cpp',
  'device/kernel_timer.cpp',
  'device/queue.cpp',
  'device/recent_calls.cpp',
  'device/staging.cpp',
  'math/alias.cpp',
  'math/huge_angles.cpp',
  'math/opaque_zero.cpp',
  'math/quantiles.cpp',
  'planner/admission.cpp',
  'planner/axis_order.cpp',
  'planner/device_call.cpp',
  'planner/device_lease.cpp',
  'planner/executor.cpp',
  'planner/host_call.cpp',
  'planner/hybrid_tuner.cpp',
  'planner/memory_pressure.cpp',
  'planner/piece_layout.cpp',
  'planner/pipeline.cpp',
  'planner/plan.cpp',
  'planner/repacking.cpp',
  'planner/resident_call.cpp',
  'planner/run.cpp',
  'planner/sort_in_runs.cpp',
  'recording/edges.cpp',
  'recording/graph_job.cpp',
  'recording/recorder.cpp',
  'recording/replayer.cpp',
  'recording/script.cpp',
  'recording/zeroing.cpp',
  'residency/device_memory.cpp',
  'residency/footprint.cpp',
  'residency/host_cache.cpp',
  'residency/lease.cpp',
  'residency/resize.cpp',
  'residency/storage.cpp',
  'residency/validity.cpp',
  'runtime/call_name.cpp',
  'runtime/environment.cpp',
  'runtime/host_limits.cpp',
  'runtime/layout.cpp',
  'runtime/message.cpp',
  'runtime/platform.cpp',
  'runtime/profile.cpp',
  'runtime/profile_report.cpp',
  'runtime/trace.cpp',
)

# These call the CUDA runtime. The host compiler builds them.
trine_cuda_sources = files(
  'device/cuda.cpp',
  'device/cuda_graph.cpp',
  'device/cuda_launch.cpp',
)

# These take their place in a build without CUDA.
trine_no_cuda_sources = files(
  'device/no_cuda.cpp',
)

trine_mingw_sources = files('math/mingw_fma.cpp')

public_include = include_directories('../include')

trine_library = library(
  'trine',
  trine_sources,
  have_cuda ? trine_cuda_sources : trine_no_cuda_sources,
  is_mingw ? trine_mingw_sources : [],
  cpp_args: host_flags,
  include_directories: public_include,
  dependencies: [tbb_dep, fmt_dep, threads_dep, cudart_dep],
  override_options: ['cpp_std=c++20'],
  version: meson.project_version(),
  install: true,
)

trine_dep = declare_dependency(
  compile_args: host_flags,
  include_directories: public_include,
  link_with: trine_library,
)

trine_mpi_dep = dependency('', required: false)
if have_mpi
  subdir('mpi')
endif
