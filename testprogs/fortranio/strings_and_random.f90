program strings_and_random
  implicit none
  character(8) :: s
  integer :: n, i
  integer, allocatable :: seed(:)
  real :: x(2)
  real(8) :: y
  s = '  abcab'
  print *, index(s, 'ab'), index(s, 'ab', back=.true.), scan(s, 'cb'), verify(s, ' ab', .true.), len_trim(s)
  print *, '[', adjustl(s), '][', adjustr(s), '][', repeat(s(3:4), 3), ']', s(3:3) < 'a' // achar(9), s(7:) == 'b'
  call random_seed(size=n)
  seed = [(37 * i, i = 1, n)]
  call random_seed(put=seed)
  call random_number(x)
  call random_number(y)
  print *, x, y
  call srand(5)
  print *, irand(0)
  print *, rand(0)
end program
