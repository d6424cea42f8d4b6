! A default value is seen through every name of its storage.
program equivalence_default
  implicit none
  type bare
    sequence
    integer :: i, j
  end type
  type preset
    sequence
    integer :: i = 3, j = 4
  end type
  call both_named
  call one_named
contains
  subroutine both_named
    type(bare) :: a
    type(preset) :: b
    equivalence (a, b)
    print *, a%i, b%j
  end subroutine

  subroutine one_named
    type(preset) :: b
    integer :: words(2)
    equivalence (b, words)
    print *, words
  end subroutine
end program
