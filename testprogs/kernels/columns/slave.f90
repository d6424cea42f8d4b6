subroutine accumulate(depth)
  implicit none
  integer :: depth, i, j
  integer, volatile :: reply
  integer, external :: athread_get_id
  real(8) :: a(16, 128), b(16, 128), column(16), running
  common /grid/ a, b
  do j = athread_get_id(-1) + 1, 128, 64
    reply = 0
    call athread_get(0, a(1, j), column, depth * 8, reply, 0, 0, 0)
    do while (reply /= 1)
    end do
    running = 0
    do i = 1, depth
      running = running + column(i)
      column(i) = running
    end do
    call athread_put(0, column, b(1, j), depth * 8, reply, 0, 0)
    do while (reply /= 2)
    end do
  end do
end subroutine
