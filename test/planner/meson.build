tests += {
  'name': 'planner_calls',
  'sources': files('residency.cpp', 'concurrency.cpp'),
  'host_sources': files('faults.cpp', 'ordering.cpp'),
  'cpu_targets': false,
}
