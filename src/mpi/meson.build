trine_mpi_sources = files(
  'collective.cpp',
  'executor.cpp',
  'halo.cpp',
  'partition.cpp',
  'ranks.cpp',
  'transfer.cpp',
)

trine_mpi_library = library(
  'trine-mpi',
  trine_mpi_sources,
  include_directories: include_directories('..'),
  dependencies: [trine_dep, fmt_dep, mpi_dep],
  version: meson.project_version(),
  install: true,
)

# What goes beside trine_dep, or its counterpart for nvcc.
trine_mpi_dep = declare_dependency(link_with: trine_mpi_library, dependencies: mpi_dep)
