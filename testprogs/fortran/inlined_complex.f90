! A complex variable of an inlined routine, whose address another inlined routine takes.
program inlined_complex
  implicit none
  complex :: total
  integer :: i
  total = 0
  do i = 1, 4
    call add_square(total, i)
  end do
  print '(2f6.1)', total
end program

subroutine add_square(total, i)
  complex :: total, t
  if (i > 0) t = cmplx(i, 1)
  call square(t)
  total = total + t
end subroutine

subroutine square(z)
  complex :: z
  z = z * z
end subroutine
