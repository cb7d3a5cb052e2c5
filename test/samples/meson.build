in_mode = find_program('in_mode')
modes = ['single-cpu', 'parallel-cpu', 'parallel-gpu']
emulator = meson.is_cross_build() ? find_program('exe_wrapper').full_path() : []

foreach sample : samples
  name = sample['name']
  if name in sample_programs and sample.get('self_check', true)
    launch = 'ranks' in sample ? [mpirun.full_path(), mpirun_flags, '-n', sample['ranks'].to_string()] : []
    foreach mode : modes
      command = [launch, emulator, sample_programs[name], sample.get('args', [])]
      test(f'sample @name@ @mode@', in_mode, args: [mode, command], timeout: 120)
      if mode != 'single-cpu'
        compared = {'TRINE_COMPARE': '1'}
        test(f'sample @name@ @mode@ compared', in_mode, args: [mode, command], env: compared, timeout: 120)
      endif
    endforeach
  endif
endforeach

# The runs above are recorded. Each run compares its bits with those of plain calls on one core.
foreach mode : modes
  command = [emulator, sample_programs['hydro'], '--rows', '48', '--calls', 'plain', '--out', nowhere]
  test(f'sample hydro @mode@ plain', in_mode, args: [mode, command], timeout: 120)
endforeach

test('sample demo', sample_programs['demo'], args: ['--size', '100000'])
