program reductions
  implicit none
  integer :: i, total, bits, every, parity, least
  integer(8) :: product
  real(8) :: most
  complex(8) :: z
  logical :: all_small, any_seven, odd
  total = 10; bits = 0; every = -1; parity = 0; least = 999; product = 3
  most = -1d9; z = (1, 1); all_small = .true.; any_seven = .false.; odd = .false.
  !$acc parallel loop reduction(+:total, z) reduction(*:product) reduction(max:most) reduction(min:least) &
  !$acc reduction(ior:bits) reduction(iand:every) reduction(ieor:parity) &
  !$acc reduction(.and.:all_small) reduction(.or.:any_seven) reduction(.neqv.:odd)
  do i = 1, 41
    total = total + i
    z = z + cmplx(i, -2 * i, 8)
    if (mod(i, 4) == 0) product = product * i
    most = max(most, -real(i, 8))
    least = min(least, (i - 20) ** 2 + 3)
    bits = ior(bits, 2 * i)
    every = iand(every, 4 * i + 1)
    parity = ieor(parity, i)
    all_small = all_small .and. i < 50
    any_seven = any_seven .or. i == 7
    odd = odd .neqv. .true.
  end do
  print *, total, product, least, bits, every, parity
  print '(3f9.1, 3l2)', most, z, all_small, any_seven, odd
end program
