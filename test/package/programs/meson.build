project('app', 'cpp', default_options: ['cpp_std=c++20', 'buildtype=plain'])

executable('app', 'app.cpp', dependencies: dependency('trine'))

trine_cuda = dependency('trine-cuda', required: false)
if trine_cuda.found()
  add_languages('cuda', native: false)
  executable('app_cuda', 'app.cu', cuda_args: '-arch=sm_75', dependencies: trine_cuda)
endif
