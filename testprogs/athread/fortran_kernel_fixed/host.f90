program main
  implicit none
  real(8) :: a(32, 64), b(32, 64)
  common /grid/ a, b
  integer, external :: slave_twice
  integer :: i, j
  do j = 1, 64
    do i = 1, 32
      a(i, j) = i + j
    end do
  end do
  call athread_init()
  call athread_spawn(slave_twice, 2)
  call athread_join()
  call athread_halt()
  print '(i0)', nint(sum(b))
end program
