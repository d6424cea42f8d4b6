program zero_trips
  implicit none
  integer :: a(10, 10), total
  a = 7
  total = 5
  call clear(0, 10)
  call clear(10, 0)
  print *, sum(a), total
contains
  subroutine clear(m, n)
    integer, intent(in) :: m, n
    integer :: i, j
    !$acc parallel loop collapse(2) tile(4, 4) copyout(a) reduction(+:total)
    do j = 1, n
      do i = 1, m
        a(i, j) = 0
        total = total + 1
      end do
    end do
  end subroutine
end program
