! Kinds, mixed arithmetic, powers and the numeric intrinsics, folded and at run time.
program arithmetic
  implicit none
  integer, parameter :: dp = selected_real_kind(12), long = selected_int_kind(15)
  real(dp), parameter :: pi = 4 * atan(1.0_dp), third = 1 / 3.0, tiny_power = 10.0_dp**(-7)
  integer :: i, n
  integer(1) :: small
  integer(long) :: big
  real :: x
  real(dp) :: y
  complex(dp) :: z

  print *, pi, third, tiny_power, 7 / 2, -7 / 2, 2**(-1), (-1)**3, 2.0**0.5
  n = 7; x = 1.1; y = x; big = huge(n); small = 100
  print *, n / 2 * 2.0, x * n, y * x, big * 2, small + 27, x**2, y**3, y**(-2), y**n, x**y
  print *, [(2**i, (-1)**i, i = -1, n - 4)]
  print *, mod(-n, 3), modulo(-n, 3), mod(-y, 0.5_dp), modulo(-y, 0.5_dp), sign(n, -1), sign(x, -0.0), dim(n, 9)
  print *, nint(x + 1.4), nint(-x - 1.4), floor(-x), ceiling(x), int(-y), aint(-x), anint(y), max(n, 3, 9), min(x, 0.5)
  print *, ishft(n, 29), ishft(-n, -28), ishftc(n, -1, 4), ibits(n * 9, 2, 3), btest(n, 3), ieor(n, 12), not(small)
  print *, popcnt(big), leadz(small), trailz(n + 1), shifta(-n, 1), maskl(n, 1), iand(n, z'0c')
  print *, exponent(y), fraction(y), spacing(x), nearest(x, -1.0), scale(y, n), rrspacing(x), set_exponent(x, 3)
  print *, huge(x), tiny(y), epsilon(x), digits(y), precision(x), range(big), kind(z), bit_size(small)
  z = cmplx(y, -2, dp)
  print *, z * z, z / (1, 3), z**3, conjg(z), abs(z), z == conjg(z)
  z%im = z%re
  print '(6f12.8)', z, sqrt(z), exp(z)
  print '(6f12.8)', sin(y), log(y), atan2(y, -y), erf(y), gamma(y), bessel_jn(2, y)
  print *, transfer(x, n), transfer(1065353216, x), merge(n, -n, x > 1)
end program
