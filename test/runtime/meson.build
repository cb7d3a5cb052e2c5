tests += {
  'name': 'runtime_process',
  'sources': files('process.cpp'),
  'own_main': true,
  'linux': true,
  'cpu_targets': false,
}
