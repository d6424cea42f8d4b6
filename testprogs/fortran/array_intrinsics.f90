program array_intrinsics
  implicit none
  integer, parameter :: table(2, 3) = reshape([1, 2, 3, 4, 5, 6], [2, 3], order=[2, 1])
  integer, parameter :: total = sum(table), row(*) = table(2, :)
  integer :: a(0:1, -1:1), none(0), d
  real :: v(4) = [3.0, -4.0, 12.0, 12.0]

  a = table
  print *, total, row, lbound(a), ubound(a), lbound(a(:, :)), shape(a), size(a, 2), ubound(none)
  print *, sum(a), product(a, a > 3), maxval(a, 1), minval(a, dim=2, mask=a > 1), maxval(none)
  print *, count(a > 2, 1), any(a > 5), all(a > 0, 2), iany(a), parity(a > 1)
  print *, maxloc(a), minloc(v), maxloc(v, 1, back=.true.), findloc(a, 5), maxloc(none)
  do d = 1, 2
    print *, sum(a, d), lbound(a, d), cshift(a, 1, d), spread(row, d, 2)
  end do
  print *, eoshift(a, [1, -1], boundary=9, dim=2), eoshift(row, -1)
  print *, pack(a, a > 4, [0, 0, 7, 8]), unpack(row, a < 4, -a)
  print *, reshape(a, [2, 4], pad=[-1]), matmul(a, row), matmul([1, 1], a)
  print *, dot_product(v, v), norm2(v(:3)), a(1, [1, -1]), transfer('abcdefgh', [0])

  where (a > 4)
    a = 0
  elsewhere (a > 2)
    a = -a
  elsewhere
    a = a + sum(a)
  end where
  print *, a
  forall (d = 1:4, v(d) > 0) v(d) = v(5 - d)
  do concurrent (d = -1:1, d /= 0)
    a(:, d) = d
  end do
  print *, v, a
  a = table
  forall (d = 0:1)
    where (a(d, :) > 2)
      a(d, :) = a(1 - d, :)
    elsewhere
      a(d, :) = -a(1 - d, :)
    end where
  end forall
  print *, a
end program
