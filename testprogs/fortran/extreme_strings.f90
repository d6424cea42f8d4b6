! maxval, minval, maxloc and minloc of strings, and the last two of real(16).
program extreme_strings
  implicit none
  character(3), parameter :: fixed(4) = ['pea', 'fig', 'yam', 'fig']
  character(3), parameter :: last = maxval(fixed), none = minval(fixed, mask=.false.)
  integer, parameter :: first(1) = minloc(fixed)
  character(3) :: table(2, 3)
  real(16) :: q(5)
  integer :: d
  print *, last, ichar(none(2:2)), first
  table = reshape(['pea', 'fig', 'yam', 'fig', 'ab ', 'yam'], [2, 3])
  call show(table)
  call show(table(:, :)(2:2))
  do d = 1, 2
    print *, maxval(table, d), minloc(table // 'x', d)
  end do
  q = [1, 3, -2, 3, -2] / 3.0_16
  print *, maxloc(q), minloc(q), maxloc(q, back=.true.), minloc(-q, 1, q < 1), maxloc(q(:0))
contains
  subroutine show(words)
    character(*), intent(in) :: words(:, :)
    character(:), allocatable :: nothing
    print *, maxval(words), '|', minval(words), '|', len(maxval(words)), maxval(words, words < 'g')
    print *, maxval(words, 1), '|', minval(words, dim=2), '|', len(minval(words, 2))
    print *, maxloc(words), minloc(words), maxloc(words, back=.true.), minloc(words, 2, words > 'b')
    nothing = maxval(words(:0, :)) // minval(words, words > 'z')
    print *, len(nothing), ichar(nothing(1:1)), ichar(nothing(len(nothing):))
  end subroutine
end program
