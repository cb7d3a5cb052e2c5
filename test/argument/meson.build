tests += [
  {'name': 'argument_around', 'sources': files('around.cpp')},
  {
    'name': 'argument_checked',
    'sources': files('checked.cpp', 'around_checked.cpp'),
    'flags': ['-DTRINE_CHECKED'],
    'cpu_targets': false,
  },
]
