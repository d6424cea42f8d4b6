! The main program shows what no made-up input would: its arrays overlap.
program driven
  real a(201)
  a = 1
  call shift(200, a(1), a(2))
end

subroutine shift(n, to, from)
  real to(n), from(n)
  !$acc parallel loop ! findings
  do i = 1, n
    to(i) = from(i) + i ! want: error race
  end do
end
