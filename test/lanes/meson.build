# Each compiler holds lanes in its own way, so `./dev toolchains` runs these too.
tests += [
  {'name': 'lanes_operations', 'host_sources': files('operators.cpp', 'functions.cpp'), 'suite': 'toolchain'},
  {'name': 'lanes_calls', 'sources': files('calls.cpp', 'approx.cpp'), 'suite': 'toolchain'},
]
