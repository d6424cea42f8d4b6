c     Shared DO labels, a jump to the end of the body, and a last
c     dimension of 1 that stands for any size.
      program fixed
      integer a(4,100)
      call mark(a, 4, 100)
      write (*,*) a(1,1), a(2,1), a(4,100)
      end

      subroutine mark(a, m, n)
      integer a(m,1)
C$ACC PARALLEL LOOP
C$ACC& COPYOUT(A)
      do 10 j = 1, n
      do 10 i = 1, m
         a(i,j) = -1
         if (mod(i+j,2) .eq. 0) goto 10
         a(i,j) = i*j
   10 continue
C$ACC END PARALLEL LOOP
      end
