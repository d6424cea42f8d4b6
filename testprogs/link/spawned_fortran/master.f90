! Nothing but the spawn says that kernel.f90 is CPE code.
program master
  external slave_kernel
  common /data/ n
  n = 7
  call athread_init()
  call athread_spawn(slave_kernel, 0)
  call athread_join()
  print '(i0)', n
end
