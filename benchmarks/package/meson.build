configure_file(
  output: 'commands.hpp',
  configuration: {
    'SOURCE_ROOT': '"@0@"'.format(root),
    'BUILD_FOLDER': '"@0@"'.format(meson.current_build_dir()),
    'HOST_COMPILER': '"@0@"'.format(cpp.cmd_array()[-1]),
    'HOST_FLAGS': '"@0@"'.format(' '.join(host_flags)),
    'THRUST_FLAGS': '"@0@"'.format(' '.join(thrust_flags)),
    'NVCC': '"@0@"'.format(have_cuda ? nvcc.full_path() : ''),
    'NVCC_FLAGS': '"@0@"'.format(' '.join(nvcc_flags)),
  },
)

benchmarks += {'name': 'compile_time', 'host_sources': files('compile_time.cpp')}
