subroutine step(n, a)
  real a(n)
  !$acc parallel loop copy(a) ! want: warning directive "uses the original"; want: note directive "dropped"
  do i = 1, n
    a(i) = i
    call bump(i)
  end do
contains
  subroutine bump(i)
    a(i) = a(i) + 1
  end subroutine
end

real a(100)
call step(100, a)
end
