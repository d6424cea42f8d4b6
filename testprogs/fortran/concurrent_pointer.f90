! local_init copies a pointer, not its target.
program concurrent_pointer
  implicit none
  integer, target :: a(3) = 0, b(3) = 0
  integer, pointer :: p(:)
  integer :: i
  p => a
  do concurrent (i = 1:3) local_init(p)
    p(i) = i
    p => b
    p(i) = -i
  end do
  print '(6i3, l2)', a, b, associated(p, a)
end program
