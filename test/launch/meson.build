tests += {
  'name': 'launch_refusals',
  'sources': files('refusals.cpp'),
  'nvcc_flags': ['--diag-suppress=20208'],  # that the GPU has no long double
  'cpu_targets': false,
}
