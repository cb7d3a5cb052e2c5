tests += {'name': 'device_cuda', 'cuda_sources': files('cuda.cpp'), 'cpu_targets': false}
