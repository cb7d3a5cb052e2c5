project(
  'trine',
  'cpp',
  version: '1.1.0',
  meson_version: '>=1.0.0',
  default_options: [
    'b_ndebug=true',
    'cpp_std=c++20',
    'debug=false',
    'default_library=static',
    'optimization=2',
    'pkgconfig.relocatable=true',
    'warning_level=2',
  ],
)

subdir('toolchain')
subdir('src')
subdir('packaging')

if not meson.is_subproject()
  subdir('tools')
  foreach part : ['samples', 'benchmarks']
    if get_option(part)
      subdir(part)
    endif
  endforeach
  if get_option('tests')
    subdir('test')
  endif
endif

summary({'CUDA': have_cuda, 'MPI': have_mpi}, bool_yn: true)
