tests += [
  {'name': 'blocks_phases', 'sources': files('phases.cpp', 'kinds.cpp', 'collectives.cpp')},
  {'name': 'blocks_checked', 'sources': files('checked.cpp'), 'flags': ['-DTRINE_CHECKED']},
]
