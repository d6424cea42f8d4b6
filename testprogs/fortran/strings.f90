program strings
  implicit none
  character(*), parameter :: greeting = 'Hello, ' // "world", names(3) = [character(5) :: 'one', 'two', 'three']
  character(8) :: s
  character(3) :: parts(2)
  integer :: i

  s = greeting
  s(2:) = s
  print *, '[', s, ']', len(greeting), len_trim(names), index(greeting, 'o', back=.true.)
  s = 'ab'
  parts = s(2:2) // [character(2) :: 'x', 'yz']
  parts(:)(1:1) = achar(iachar(s(1:1)) - 32)
  print *, '[', adjustr(s), trim(s) // repeat('-', len_trim(s)), parts, s(5:4), ']'
  print *, s == 'ab', s < 'ab!', lge(s, 'b'), scan(s, 'b'), verify(s, 'ab'), max('pear', 'plum')
  do i = 1, 3
    select case (names(i))
    case ('a':'p')
      print *, 'early ', shout(trim(names(i)))
    case ('two')
      print *, 'second'
    case default
      print *, 'other'
    end select
  end do
contains
  function shout(text)
    character(*), intent(in) :: text
    character(len(text) + 1) :: shout
    shout = text // '!'
  end function
end program
