program aliased_arguments
  implicit none
  integer :: a(101), i
  a = [(i, i = 1, 101)]
  call shift(100, a(1), a(2))
end program

subroutine shift(n, from, to)
  integer :: n, from(n), to(n), i
  !$acc parallel loop copyin(from) copyout(to)
  do i = 1, n
    to(i) = from(i) ! want: error race
  end do
end subroutine
