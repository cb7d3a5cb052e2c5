# A shared libtrine is found relative to the tool, so that a prefix can be moved.
bin_to_prefix = []
foreach _ : get_option('bindir').split('/')
  bin_to_prefix += '..'
endforeach

trine_info = executable(
  'trine-info',
  'info.cpp',
  cpp_args: '-DTRINE_INFO_VERSION="@0@"'.format(meson.project_version()),
  include_directories: include_directories('../src'),
  dependencies: [trine_dep, fmt_dep],
  override_options: ['cpp_std=c++20'],
  install: true,
  install_rpath: '$ORIGIN' / '/'.join(bin_to_prefix) / get_option('libdir'),
)
