program complex_exp
  complex(8) :: z(5)
  complex :: single(2)
  z = [(0d0, 1d0), (1.5d0, -2d0), (-800d0, 3d0), (2d0, 0d0), (800d0, 0d0)]
  single = [(0.5, 3.0), (-1.0, 0.0)]
  print '(2es23.14)', exp(z)
  print '(2es15.6)', exp(single)
end program
