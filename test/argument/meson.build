tests += [
  {'name': 'stencils_windows', 'sources': files('windows.cpp')},
  {
    'name': 'stencils_checked',
    'sources': files('checked.cpp'),
    'flags': ['-DTRINE_CHECKED'],
    'cpu_targets': false,
  },
]
