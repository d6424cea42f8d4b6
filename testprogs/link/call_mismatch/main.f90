program calls
  real(8) x, half
  x = 1
  call set(x, 1.0)       ! want: warning link "argument 2 of set"
  call set(x, 1d0, 3)    ! want: warning link "takes 2 .* passes 3"
  call byvalue(5)        ! want: warning link "an address here, but an integer"
  x = half(x)            ! want: warning link "returns a real of 4 bytes"
end
