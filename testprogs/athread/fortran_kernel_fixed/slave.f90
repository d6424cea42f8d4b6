! The buffer is a threadprivate COMMON block, which its name puts in LDM.
subroutine twice(factor)
  implicit none
  integer :: factor, id, i
  integer, volatile :: reply
  integer, external :: athread_get_id
  real(8) :: a(32, 64), b(32, 64), column(32)
  common /grid/ a, b
  common /local_work/ column
  !$omp threadprivate (/local_work/)
  id = athread_get_id(-1) + 1
  reply = 0
  call athread_get(0, a(1, id), column(1), 32 * 8, reply, 0, 0, 0)
  do while (reply /= 1)
  end do
  do i = 1, 32
    b(i, id) = factor * column(i)
  end do
end subroutine
