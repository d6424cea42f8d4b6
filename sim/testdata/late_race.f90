! An overrun at step 10 and a race at step 20, in a program that never ends.
program p
  integer, parameter :: n = 100000
  real(8) :: a(n), w(3)
  integer :: to(n), i, step
  a = 0
  to = [(n + 1 - i, i = 1, n)]
  do step = 1, huge(step) - 1
    if (step == 10) w(step) = 1
    if (step == 20) to(5) = to(n - 7)
    if (step == 21) write(0, *) 'raced'
    !$acc parallel loop
    do i = 1, n
      a(to(i)) = a(to(i)) + 1
    end do
  end do
end
