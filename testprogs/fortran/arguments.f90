module passing
  implicit none
  interface describe
    module procedure describe_number, describe_vector
  end interface
contains
  subroutine describe_number(n, label)
    integer, intent(in) :: n
    character(*), intent(in), optional :: label
    if (present(label)) print *, label
    print *, 'number', n
  end subroutine

  subroutine describe_vector(v, label)
    integer, intent(in) :: v(0:)
    character(*), intent(in), optional :: label
    call describe(v(ubound(v, 1)), label)
  end subroutine

  subroutine double(n, v)
    integer :: n, v(n)
    v = 2 * v
  end subroutine

  subroutine forward(v)
    integer :: v(:)
    call double(size(v), v)
  end subroutine

  function squares(n)
    integer, intent(in) :: n
    integer :: squares(n), i
    squares = [(i**2, i = 1, n)]
  end function

  function stars(n) result(text)
    integer, value :: n
    character(:), allocatable :: text
    text = ''
    do while (n > 0)
      text = text // '*'
      n = n - 1
    end do
  end function

  elemental integer function clipped(x, limit)
    integer, intent(in) :: x
    integer, intent(in), optional :: limit
    clipped = min(x, 99, limit)
  end function

  recursive integer function fibonacci(n) result(f)
    integer, intent(in) :: n
    f = n
    if (n > 1) f = fibonacci(n - 1) + fibonacci(n - 2)
  end function

  real function twice(f, x)
    real :: f, x
    twice = f(f(x))
  end function

  subroutine host(n, scale)
    integer :: n
    real :: scale(n), total
    total = 0
    call add(n)
    print *, total, twice(scaled, 1.0)
  contains
    recursive subroutine add(i)
      integer :: i
      total = total + scaled(real(i))
      if (i > 1) call add(i - 1)
    end subroutine

    real function scaled(x)
      real :: x
      scaled = x * scale(n)
    end function
  end subroutine
end module

program arguments
  use passing, fib => fibonacci
  implicit none
  intrinsic sqrt
  integer :: m(3, 3), i, n
  integer, allocatable :: missing

  m = reshape([(i, i = 1, 9)], [3, 3])
  call describe(m(2, :), label='row')
  call describe(m(:, 1))
  call double(3, m(2, :))
  call double(4, m(3, 2))
  call forward(m(1, 3:1:-2))
  print *, m
  n = 3
  print *, sum(squares(n)), stars(n), n, fib(10), clipped([5, 500], 7), clipped(500, missing), twice(sqrt, 16.0)
  call host(2, [1.5, 3.0])
end program
