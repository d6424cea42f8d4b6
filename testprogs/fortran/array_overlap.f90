! Each side of an array assignment is worked out before anything is stored.
program array_overlap
  implicit none
  type node
    integer :: next(2)
  end type
  integer, target :: a(6), m(3, 3)
  integer, pointer :: p(:)
  integer, allocatable :: list(:)
  integer :: i, here(2), e(6), shifted(5)
  equivalence (e(2), shifted(1))
  type(node) :: graph(2, 2)
  character(:), allocatable :: words(:)

  a = [(i, i = 1, 6)]
  a(2:) = a(:5);        print *, a
  a = a(6:1:-1);        print *, a
  a = a / a(2) + sum(a); print *, a
  a = [3, 1, 2, 6, 4, 5]
  a(a) = [(i, i = 1, 6)]; print *, a
  a = cshift(a, 2) - a; print *, a
  p => a(1:5)
  a(2:6) = p;           print *, a
  e = a
  shifted = e(1:5);     print *, e
  m = reshape([(i, i = 1, 9)], shape(m))
  m = transpose(m);     print *, m
  m(:, 1) = m(1, :);    print *, m
  m(:, 2) = m(:, 3) + m(:, 2)
  m = matmul(m, m);     print *, m

  graph = node([1, 1])
  graph(1, 1) = node([2, 2])
  here = 1
  here = graph(here(1), here(2))%next
  print *, here

  list = [1]
  do i = 2, 4
    list = [list, i * list(size(list))]
  end do
  list = pack(list, list > 1)
  print *, list
  words = ['ab', 'cd']
  words = '<' // words // '>'
  print *, words
end program
