      subroutine carve(a, index, n)
      real*8 a(n)
      integer index(n)
      common y(2)
      index(1) = n
      a(1) = index(1)
      y(1) = 2
      end
