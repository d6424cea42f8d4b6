! real(16): constants, arithmetic, intrinsics, arrays, procedures, input and output.
module quads
  integer, parameter :: qp = selected_real_kind(30)
  real(qp), parameter :: pi = 4 * atan(1.0_qp), third = 1 / 3.0_qp
  type sample
    integer :: n = 2
    real(qp) :: weight = 0.1_qp
  end type
contains
  elemental real(qp) function cubed(x)
    real(qp), value :: x
    x = x**3
    cubed = x
  end function
end module

program quad_precision
  use quads
  real(qp) :: x, y, a(3), m(2, 2), zero
  real(qp), allocatable :: list(:)
  type(sample) :: s
  character(80) :: text
  integer :: n
  data y /-2.5q0/
  x = 2; n = -3; zero = 0
  print *, pi, third
  print *, sqrt(x + 1), x / 3 + y * 1.5d0
  print *, x**n, cubed(y)
  print *, huge(x), tiny(x)
  print *, epsilon(x), 1e20_qp / 3
  print *, kind(x), digits(x), precision(x), range(x), storage_size(s), s
  print *, nint(y), floor(y), ceiling(y), int(y), real(third + x), dble(x / 3), cmplx(x, y, 8)
  print *, x > y, x == 2, x <= y, y /= y, isnan(x), exponent(y)
  print '(3f36.30)', exp(x), log(x), sin(x), cos(y), atan2(y, x), x**third, asin(x / 3), tanh(y), log10(x)
  print '(6f8.3)', abs(y), mod(y, x), modulo(y, x), sign(x, y), max(x, y, 7.0_qp), dim(x, y), anint(y), fraction(y), scale(y, n)
  print '(es45.35e4)', nearest(x, -1.0), spacing(x)
  a = [x, y, third]
  a = a / a(1)
  m = reshape([a, pi], [2, 2])
  list = eoshift(a, 1)
  where (list < 0) list = -list
  print '(4g20.10)', sum(a), product(a), maxval(a), minval(m, 1), dot_product(a, a), matmul(m, m), list, merge(x, y, n > 0)
  text = '0.1 1.5q4000'
  read (text, *) x, y
  print '(z32,1x,g0,1x,e12.3e4,1x,l1)', x, x, y, x == s%weight
  print '(en20.5,ru,f8.3,rd,f8.3)', y / 1q3990, third, third
  print *, 1 / (y * y), y * y, -zero
end program
