! An absent dummy counts as left out. The values follow the standard, as gfortran 12 crashes here.
program absent_in_intrinsics
  implicit none
  integer, target :: first = 1, second = 2
  call show()
  call show([7, 8, 9], '--', second)
contains
  subroutine show(vector, boundary, other)
    integer, optional :: vector(:)
    character(*), optional :: boundary
    integer, optional, target :: other
    integer, pointer :: p
    integer :: a(3)
    character(2) :: words(2)
    a = [1, 2, 3]
    words = ['ab', 'cd']
    p => first
    print '(3i2)', pack(a, a /= 2, vector)
    print '(2a, l2)', eoshift(words, 1, boundary), associated(p, other)
  end subroutine
end program
