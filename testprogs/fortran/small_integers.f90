! Arithmetic on integers of kind 1 and 2 wraps at once, and not only when it is stored.
program small_integers
  integer(1) :: a(3) = 100, b = 100, least = -127, m(1,2) = 100, two = 2
  integer(2) :: h(2) = 300
  character :: c = char(200)
  least = least - 1_1
  print *, int(sum(a)), int(product(h)), int(dot_product(h, h)), int(sum(m, 2))
  print *, int(matmul(m, transpose(m)))
  print *, int(b + b), int(b * b), int(least - b), (b + b) / two, b + b < 0
  print *, int(-least), int(h(1)**two), real(h(1) * h(2)), int(ichar(c, 1))
  print *, int(a + a), count(a + a < 0), max(b + b, two)
end program
