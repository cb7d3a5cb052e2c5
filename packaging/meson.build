# The ways in for other projects: Meson subproject, pkg-config and CMake.

install_subdir(root / 'include/trine', install_dir: get_option('includedir'))

meson.override_dependency('trine', trine_dep)
if have_cuda
  # Meson 1.0 has no cuda_std=c++20 for the user to set.
  trine_cuda_dep = declare_dependency(
    compile_args: ['--std=c++20', nvcc_flags],
    include_directories: public_include,
    link_with: trine_library,
  )
  meson.override_dependency('trine-cuda', trine_cuda_dep)
endif

# A static library leaves its own dependencies to the user's link. nvcc adds the CUDA runtime
# itself, and rejects -pthread.
is_static = get_option('default_library') == 'static'
pkgconfig = import('pkgconfig')
package_requires = is_static ? ['tbb', 'fmt'] : []
package_libraries = ['-L${libdir}', '-ltrine', is_static ? '-lpthread' : []]
cudart_libraries = []
if have_cuda and is_static
  foreach folder : cuda_libdirs
    cudart_libraries += fs.is_file(folder / 'libcudart_static.a') ? ['-L' + folder] : []
  endforeach
  cudart_libraries += ['-lcudart_static', '-ldl', '-lrt']
endif

pkgconfig.generate(
  name: 'trine',
  description: 'One routine on one core or on all cores, for files that the host compiler builds',
  extra_cflags: host_flags,
  libraries: [package_libraries, cudart_libraries],
  requires: package_requires,
)
if have_cuda
  pkgconfig.generate(
    name: 'trine-cuda',
    description: 'One routine on one core, all cores or the GPU, for files that nvcc builds',
    extra_cflags: nvcc_flags,
    libraries: package_libraries,
    requires: package_requires,
  )
endif

if have_mpi
  bases = {'trine-mpi': ['trine', trine_dep, '-Wl,']}
  bases += have_cuda ? {'trine-mpi-cuda': ['trine-cuda', trine_cuda_dep, '-Xlinker=']} : {}
  foreach name, base : bases
    meson.override_dependency(name, declare_dependency(dependencies: [trine_mpi_dep, base[1]]))
    run_path = mpi_is_users ? base[2] + '-rpath,' + mpi_libdir : []
    pkgconfig.generate(
      name: name,
      description: 'The package ' + base[0] + ' across MPI ranks',
      extra_cflags: mpi_defines + mpi_includes,
      libraries: ['-L${libdir}', '-ltrine-mpi', mpi_link_flags, run_path],
      requires: base[0],
    )
  endforeach
endif

# Not under libdir, which may be a lib64 that Debian's CMake does not search.
cmake_folder = 'lib/cmake/trine'
cmake_values = {
  'VERSION': meson.project_version(),
  'INCLUDEDIR': get_option('includedir'),
  'LIBDIR': get_option('libdir'),
  'KIND': is_static ? 'STATIC' : 'SHARED',
  'HAVE_CUDA': have_cuda.to_string('TRUE', 'FALSE'),
  'HAVE_MPI': have_mpi.to_string('TRUE', 'FALSE'),
  'MPI_DEFINES': ';'.join(mpi_defines),
  'MPI_INCLUDES': ';'.join(mpi_includes),
  'MPI_LINK_FLAGS': ';'.join(mpi_link_flags + (mpi_is_users ? ['-Wl,-rpath,' + mpi_libdir] : [])),
  'CUDA_ROOT': cuda_root,
  'HOST_FLAGS': ';'.join(host_flags),
  'NVCC_FLAGS': ';'.join(nvcc_flags),
}
foreach file : ['trine-config.cmake', 'trine-config-version.cmake']
  configure_file(
    input: file + '.in',
    output: file,
    configuration: cmake_values,
    install_dir: cmake_folder,
  )
endforeach
install_data('trine-usage.cmake', install_dir: cmake_folder)
