tests += {
  'name': 'checks_compare',
  'host_sources': files('compare.cpp'),
  'cuda_sources': files('compare_gpu.cpp'),
  'env': {'TRINE_COMPARE': '1'},
  'cpu_targets': false,
}
