! Assumed rank and type, SELECT RANK, and polymorphic arrays with explicit bounds.
module any_rank
  use iso_c_binding
  implicit none
  interface describe
    module procedure of_reals, of_strings
  end interface
contains
  subroutine of_reals(x)
    real, optional :: x(..)
    if (.not. present(x)) return
    print '(*(g0,:,1x))', rank(x), size(x), shape(x), lbound(x), ubound(x), is_contiguous(x)
    select rank (y => x)
    rank default
      print *, 'other', rank(y), size(y, 2)
    rank (0)
      y = y + 1
    rank (1)
      y = y(size(y):1:-1)
    rank (2)
      call double(y(:, 2))
    rank (*)
      print *, 'assumed size', y(3)
    end select
  end subroutine
  subroutine double(v)
    real :: v(2)
    v = 2 * v
  end subroutine
  subroutine of_strings(s)
    character(*) :: s(..)
    print *, len(s), rank(s)
    call classify(s)
  end subroutine
  subroutine classify(x)
    class(*) :: x(..)
    select rank (x)
    rank (1)
      select type (x)
      type is (character(*))
        print *, x(2)
      type is (integer)
        print *, sum(x)
      end select
    end select
  end subroutine
  subroutine relay(x)
    real, target :: x(..)
    call inner
    call point(x)
  contains
    subroutine inner
      call describe(x)
    end subroutine
  end subroutine
  subroutine point(p)
    real, pointer, intent(in) :: p(..)
    print *, lbound(p)
  end subroutine
  subroutine sized(x)
    real :: x(2, *)
    call describe(x)
  end subroutine
  subroutine grow(x)
    integer, allocatable :: x(..)
    print *, allocated(x)
    select rank (x)
    rank (1)
      allocate(x(0:2), source=4)
      x = [x, 5]
    rank (2)
      allocate(x(-1:1, 2))
    end select
    print *, lbound(x), ubound(x, 1)
  end subroutine
  subroutine first_word(buffer)
    type(*), target :: buffer(*)
    integer, pointer :: word
    call c_f_pointer(c_loc(buffer), word)
    print *, word
  end subroutine
  subroutine measure(x, y)
    type(*) :: x(..), y(:)
    print *, sizeof(x), size(y)
  end subroutine
  subroutine limits(n, range)
    integer :: n
    class(*) :: range(0:n)
    select type (range)
    type is (real)
      print *, range(0), range(n), size(range)
    end select
  end subroutine
end module

program assumed_rank
  use any_rank
  real :: s = 1, v(0:4) = [1, 2, 3, 4, 5], m(2, 2) = 3, cube(2, 3, 1) = 7
  integer, allocatable :: list(:), table(:,:)
  call describe(s)
  call relay(v(0:4:2))
  call relay(v(:))
  call relay(v)
  call describe(m)
  call describe(cube)
  call of_reals()
  print *, s, v, m
  call sized(m)
  call describe(['ab', 'cd'])
  call classify([1, 2, 3])
  call grow(list)
  call grow(table)
  print *, list, shape(table)
  call first_word(list)
  call measure(m, list)
  call limits(2, v)
end program
