program bessel_orders
  implicit none
  integer :: last = 3
  print '(4f10.5)', bessel_jn(0, last, 2.5), bessel_jn(2, last, 1d0)
  print '(4f10.5)', bessel_yn(0, last, 2.5), bessel_yn(2, last, 1d0)
  print *, size(bessel_jn(last, 2, 1.0))
end program
