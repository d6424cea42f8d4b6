! List-directed output of every type, at the edges of its forms.
program list_output
  implicit none
  real :: zero
  zero = 0
  print *, 1_1, 1_2, 1, -huge(1_8), .true., 'a', 'b', 1, 'c'
  print *, 0., 1., 0.1, 0.09, 1e8, 123456789., 1e9, -1e-20
  print *, 0d0, 0.1d0, 0.09d0, 1d16, 1d17, 1d-200
  print *, (1.5, -2.), (1d20, -2d-3), 'x', (1e20, 1e-20)
  print *, 1 / zero, -1 / zero, dble(zero / zero)
  print *
  print *, ''
  write (*, *, delim='quote') 'a"b', 'c', 1
  write (*, *, decimal='comma') 1.5, (1.5, 2.)
end program
