dlpack_dep = cpp.has_header('dlpack/dlpack.h') ? declare_dependency() : dependency('', required: false)
eigen_dep = dependency('eigen3', required: false, include_type: 'system')
eigen_flags = eigen_dep.found() ? ['-isystem', eigen_dep.get_variable('prefix') / 'include/eigen3'] : []

tests += [
  {
    'name': 'data_layouts',
    'sources': files('layouts.cpp', 'common_layouts.cpp'),
    'host_sources': files('refusals.cpp'),
  },
  {'name': 'data_types', 'sources': files('types.cpp'), 'cpu_targets': false},
  {
    'name': 'data_dlpack',
    'sources': files('dlpack.cpp'),
    'dependencies': [dlpack_dep],
    'cpu_targets': false,
  },
  {
    'name': 'data_eigen',
    'sources': files('eigen.cpp'),
    'nvcc_flags': eigen_flags,
    'dependencies': [eigen_dep],
  },
]
