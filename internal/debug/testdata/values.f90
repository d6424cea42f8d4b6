program values
  type table
    integer :: many(30), last
  end type
  type(table) :: t
  complex :: z(2)
  t = table([(i, i = 1, 30)], 5)
  z = [(3, 4), (0, 1)]
  print *, t, z
end program
