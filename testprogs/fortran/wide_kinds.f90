! flags: --r8 --i8
program wide_kinds
  real(4) :: narrow = 0.1
  complex :: z = (1, 3)
  x = 0.1
  n = 3000000000
  print *, x, narrow, 1d0 / 3, real(n) / 7, z / 3, n * 2, size([x]), kind(x > 0), kind(nint(x))
  call show(x > 0, 2.5)
contains
  subroutine show(flag, value)
    logical :: flag
    print *, flag, value
  end subroutine
end program
