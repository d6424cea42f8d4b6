! Pointers, ASSOCIATE, BLOCK, strings, structures and an allocatable, all private to an iteration.
program fortran_features
  implicit none
  type point
    integer :: x, y
  end type
  type(point) :: q, points(70)
  integer, target :: a(3, 70)
  integer, pointer :: column(:)
  integer, allocatable :: ones(:)
  character(len=8) :: digits
  integer :: r(70), j
  a = reshape([(j, j = 1, 210)], shape(a))
  !$acc parallel loop private(ones) copyout(points)
  do j = 1, 70
    column => a(:, j)
    column = column(3:1:-1)
    write (digits, '(i0)') j * j
    allocate(ones(j))
    ones = 1
    q%x = len_trim(digits)
    q%y = sum(ones)
    points(j) = q
    deallocate(ones)
    associate (mine => r(j))
      block
        integer :: pair(2)
        pair = column(1:2)
        mine = pair(1) * pair(2)
      end block
    end associate
  end do
  print *, a(1, 70), sum(points%x), sum(points%y), sum(r)
end program
