! flags: --chip sw26010-pro
program main
  implicit none
  real(8) :: a(32, 64)
  external :: slave_twice
  a = 1
  call crts_init()
  call athread_spawn(slave_twice, a)
  call athread_join()
  print '(i0)', nint(sum(a))
end program
