tests += [
  {'name': 'lanes_operations', 'host_sources': files('operators.cpp', 'functions.cpp')},
  {'name': 'lanes_calls', 'sources': files('calls.cpp', 'approx.cpp')},
]
