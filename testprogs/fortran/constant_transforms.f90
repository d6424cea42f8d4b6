! Transformational intrinsics in constant expressions.
program constant_transforms
  type pair
    integer :: first, rest(2)
  end type
  integer, parameter :: m(2,3) = reshape([4, 9, 2, 9, 7, 2], [2, 3]), none(0) = 0
  integer, parameter :: sums(*) = [sum(m, 1), sum(m, 2), sum(m, m > 4), product(m, 1, m < 9), sum(none)]
  integer, parameter :: extremes(*) = [maxval(m, 2), minval(m, 1, m > 2), count(m > 3, 2), iall(m), iany(m, 1), iparity(m)]
  integer, parameter :: places(*) = [maxloc(m), maxloc(m, back=.true.), minloc(m, 2), minloc(m, m > 99), &
                                     findloc(m, 2), findloc(m, 9, 1), findloc(m, 2, back=.true.), minloc(m(1,:), 1)]
  integer, parameter :: products(*) = [matmul(m, transpose(m)), matmul([1, 2], m), matmul(m, [1, 0, 1])]
  integer, parameter :: shifts(*) = [cshift(m, -1, 2), cshift(m, [1, 0, 3]), eoshift(m, [1, -1], [5, 6], 2), eoshift(m, 1)]
  integer, parameter :: packs(*) = [pack(m, m > 7, [1, 2, 3]), unpack([1, 2], m > 7, -m)]
  logical, parameter :: truths(*) = [any(m > 8, 1), all(m > 2, 1), parity(m > 2), all(none > 0)]
  real, parameter :: norms(*) = [norm2([3., 4.]), norm2(reshape([6., 8., 5., 12.], [2, 2]), 1)]
  character(2), parameter :: words(*) = eoshift(['ab', 'cd'], 1)
  type(pair), parameter :: p = transfer([1, 2, 3], pair(0, 0))
  print '(*(i0,:,1x))', sums
  print '(*(i0,:,1x))', extremes
  print '(*(i0,:,1x))', places
  print '(*(i0,:,1x))', products
  print '(*(i0,:,1x))', shifts
  print '(*(i0,:,1x))', packs
  print *, truths, norms, words, '|', p
end program
